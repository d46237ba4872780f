// Makes one instance do the work of several that lie above one another.
//
// In a matrix product they all gather the same column. Stacked, they load it once and keep more
// sums in registers, which is the blocking that a programmer would do by hand.
#pragma once

#include "sim/model/core.h"

namespace brooksim::jit {

/// Instance y of the result does the instances `rows` * y + r of `kernel`, for each r below `rows`.
/// Its memories are `kernel`'s, once for each r; it uses the Inputs and Outputs of every set.
/// `kernel` has been through split_variables(), and has no Scatter, no groups and no branch on y.
core::Kernel stack_rows(const core::Kernel& kernel, unsigned rows);

} // namespace brooksim::jit
