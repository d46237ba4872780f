// The operations of the core tree in OpenCL C, for each arithmetic.
//
// A Bool is a `bool`, an Int a `uint` (whose arithmetic wraps, where that of `int` is undefined).
//
// The kernel must define `sign_bit`, a 0x80000000u that the driver cannot see through. NVIDIA's
// gives +0 for `condition ? -1.0f : -0.0f`, so it is never shown a negative zero. It also takes a
// magnitude to be below 2^31, which that of the least int is not, so it is shown no negated
// integer.
#pragma once

#include "gpu/numerics.h"

namespace brooksim::opencl {

std::string_view type_name(core::Kind kind);

/// The pragmas and helper functions that expressions rely on.
std::string prelude(Numerics numerics, bool with_doubles);

std::string literal(core::Kind kind, core::Bits bits);
/// For a device that flushes. Its compiler need not, so it is shown no float that could fold to a
/// denormal.
std::string guarded_float(core::Bits bits);

/// `kind` is the last operand's. Under R700 the kernel must have been through expand_intrinsics
/// and defer_canonicalization.
std::string expression(Numerics numerics, core::Op op, core::Kind kind,
                       std::array<std::string, 3> operands);

} // namespace brooksim::opencl
