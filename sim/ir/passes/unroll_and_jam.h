// Unrolls the implicit loop over y, and jams the copies of each inner loop into one: an instance
// does the work of several that lie above one another.
//
// In a matrix product they all gather the same column. Jammed, they load it once and keep more sums
// in registers, which is the blocking that a programmer would do by hand. For two rows:
//
//     int %0 = position.x           ->    int %0 = position.x
//     int %1 = position.y                 int %10 = position.y
//     float %2 = load @a[%1]              int %12 = multiply %10, 2
//     float %3 = load @b[%0]              int %1 = add %12, 0
//     float %4 = multiply %2, %3          ...
//     store @r = %4                       int %6 = add %16, 1
//                                         float %2 = load @a.0[%1]
//                                         float %7 = load @a.0[%6]
//                                         float %3 = load @b.1[%0]
//                                         float %4 = multiply %2, %3
//                                         float %9 = multiply %7, %3
//                                         store @r.2 = %4
//                                         store @r.5 = %9
#pragma once

#include "sim/ir/core.h"

namespace brooksim::core {

/// Instance y of the result does the instances `rows` * y + r of `kernel`, for each r below `rows`.
/// Its memories are `kernel`'s, once for each r; it uses the Inputs and Outputs of every set.
/// `kernel` has been through split_variables(). Gives nothing if it has groups, touches a Scatter
/// memory, or branches on y.
std::optional<Kernel> unroll_and_jam(const Kernel& kernel, unsigned rows);

} // namespace brooksim::core
