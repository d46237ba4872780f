// Correctly rounded quotients of doubles, without waiting for the divider.
//
// With AVX-512, Intel's divider takes as long for a vector of doubles as 32 other operations.
// Newton's steps on an estimate give the same bits in 14, and run beside it.
#pragma once

#include "sim/jit/gang.h"

namespace brooksim::jit {

/// a / b in the lanes of `mask`. Half of the gang refines an estimate, while the rest divides. If
/// the steps fail in any of those lanes, as they do for a zero, that half divides too.
Lanes emit_refined_quotient(const Gang& gang, const Lanes& a, const Lanes& b, const Lanes& mask);

} // namespace brooksim::jit
