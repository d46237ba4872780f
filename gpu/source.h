// From the core tree to OpenCL C.
#pragma once

#include "gpu/names.h"
#include "gpu/numerics.h"
#include "gpu/signature.h"

namespace brooksim::opencl {

/// Runs the passes. The functions below take the result.
core::Kernel prepare(const core::Kernel& lowered, Arithmetic arithmetic);

bool uses_doubles(const core::Kernel& kernel);

/// Whether the code quotes the source's lines, and gives its real literals in decimal.
enum class Comments { Without, With };

/// A program with the kernel `run`, and before it the kernel `claim` if any memory is claimed.
/// Both have this signature.
std::string to_source(core::Kernel kernel, Numerics numerics, const Signature& signature,
                      const Names& names, Comments comments = Comments::Without);

/// For clBuildProgram.
std::string build_options(Numerics numerics);

} // namespace brooksim::opencl
