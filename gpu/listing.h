// A kernel's OpenCL C for someone who ports it.
#pragma once

#include "sim/chip/arithmetic.h"
#include "sim/ir/core.h"

namespace brooksim::opencl {

/// What the engine would build on a device with the least room for arguments. It is indented, has
/// the source's lines as comments, and opens with a comment on how to call it.
std::string listing(const core::Kernel& lowered, Arithmetic arithmetic);

} // namespace brooksim::opencl
