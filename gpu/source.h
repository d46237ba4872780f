// From the core tree to OpenCL C, and the arguments that the result takes.
//
// Every identifier is made up, so no name of the user's can clash with a word of OpenCL's.
#pragma once

#include "sim/model/passes.h"
#include "sim/runtime/engine.h"

namespace brooksim::opencl {

/// The Scatter memories whose colliding stores are settled as on the other engines: the highest
/// instance wins. A first run, which stores nothing, has each instance claim the components that it
/// would store to. That is possible only if no instance reads what the kernel scatters.
std::vector<core::Memory> claimed_memories(const core::Kernel& kernel, Arithmetic arithmetic);

bool uses_doubles(const core::Kernel& kernel);

/// A program with the kernel `run`, and before it the kernel `claim` if any memory is claimed.
/// Both take the launch's buffers, a zeroed uint for each component of each claimed memory, and
/// launch_words() by value.
std::string to_source(core::Kernel kernel, Arithmetic arithmetic);

/// The domain, the extents of the buffers, and the constants.
std::vector<std::uint32_t> launch_words(const core::Kernel& kernel, const Launch& launch);

} // namespace brooksim::opencl
