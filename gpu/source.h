// From the core tree to OpenCL C, and the arguments that the result takes.
#pragma once

#include "gpu/names.h"
#include "gpu/numerics.h"
#include "gpu/signature.h"
#include "sim/chip/arithmetic.h"
#include "sim/device/engine.h"

namespace brooksim::opencl {

/// Runs the passes. The functions below take the result.
core::Kernel prepare(const core::Kernel& lowered, Arithmetic arithmetic);

/// The Scatter memories whose colliding stores are settled as on the other engines: the highest
/// instance wins. A first run, which stores nothing, has each instance claim the components that it
/// would store to. That is possible only if no instance reads what the kernel scatters.
std::vector<core::Memory> claimed_memories(const core::Kernel& kernel, Arithmetic arithmetic);

bool uses_doubles(const core::Kernel& kernel);

/// How the kernel takes its buffers, claims and launch_words(), in at most `limit` bytes.
Signature signature_of(const core::Kernel& kernel, Arithmetic arithmetic, std::size_t limit);

/// Whether the code quotes the source's lines, and gives its real literals in decimal.
enum class Comments { Without, With };

/// A program with the kernel `run`, and before it the kernel `claim` if any memory is claimed.
/// Both have this signature.
std::string to_source(core::Kernel kernel, Numerics numerics, const Signature& signature,
                      const Names& names, Comments comments = Comments::Without);

/// For clBuildProgram.
std::string build_options(Numerics numerics);

/// The domain, the extents of the buffers, and the constants.
std::vector<std::uint32_t> launch_words(const core::Kernel& kernel, const Launch& launch);

// Where it puts them. An extent takes three words, and a constant two.
inline constexpr std::size_t origin_word = 0, domain_word = 3;
constexpr std::size_t extent_word(core::Memory memory) { return 6 + 3 * core::index(memory); }
std::size_t constant_word(const core::Kernel& kernel, std::size_t slot);
std::size_t word_count(const core::Kernel& kernel);

} // namespace brooksim::opencl
