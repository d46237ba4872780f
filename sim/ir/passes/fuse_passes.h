// Makes one kernel of several passes of a reduction, with the same steps in the same order, so that
// the results between them stay in registers. For two passes that each halve x:
//
//     float %0 = load @sum.0    ->    float %3, %4, %5, %6 = load @x
//     float %1 = load @x              float %7 = add %3, %4
//     float %2 = add %0, %1           float %8 = add %5, %6
//     store @sum.2 = %2               float %9 = add %7, %8
//                                     store @sum = %9
#pragma once

#include "base/geometry.h"
#include "sim/ir/core.h"

#include <span>

namespace brooksim::core {

/// The block of the input that ends up as one element after passes with these factors.
Extent block_of(std::span<const Extent> factors);

/// A kernel without loops of its own that folds one such block. It reads each row of the block as
/// one wide element, so that it needs no gathers. For each row, z outermost, it has an Input for
/// each leaf; then it has an Output for each leaf.
Kernel fuse_passes(const Kernel& step, std::span<const Extent> factors);

} // namespace brooksim::core
