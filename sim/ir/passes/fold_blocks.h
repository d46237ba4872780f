// Turns the step of a reduction into an ordinary kernel, so that an engine needs nothing special to
// reduce. One launch of it is one of the card's passes: each instance folds a block of the input.
// Here `...` is the arithmetic on coordinates, and loops over z, y and x.
//
//     float %0 = load @sum.0    ->    ...
//     float %1 = load @x              float %12 = load @x[%5, %8, %11]
//     float %2 = add %0, %1           declare float $0
//     store @sum.2 = %2               $0 = %12
//                                     loop #0 {
//                                       ...
//                                       float %0 = $0
//                                       float %1 = load @x[%40, %30, %20]
//                                       float %2 = add %0, %1
//                                       $0 = %2
//                                     }
//                                     float %50 = $0
//                                     store @sum = %50
#pragma once

#include "sim/ir/core.h"

namespace brooksim::core {

/// The result folds in the hardware's order. With n leaves, its memories [0, n) gather from the
/// input, [n, 2n) are Outputs, and the rest are the step's Gathers. The block's extent is three
/// more constants, x first.
Kernel fold_blocks(const Kernel& step);

/// The same with the loops that the card had: a nest and a copy of the step for each of the first
/// `axes` axes. The block's extent on any other must be 1.
Kernel fold_blocks_by_axis(const Kernel& step, unsigned axes);

} // namespace brooksim::core
