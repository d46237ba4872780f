// Makes one kernel of several passes of a reduction, with the same steps in the same order.
#pragma once

#include "sim/model/core.h"
#include "sim/runtime/geometry.h"

#include <span>

namespace brooksim::jit {

/// The block of the input that ends up as one element after passes with these factors.
Extent block_of(std::span<const Extent> factors);

/// A kernel without loops of its own that folds one such block. It reads each row of the block as
/// one wide element, so that it needs no gathers. For each row, z outermost, it has an Input for
/// each leaf; then it has an Output for each leaf.
core::Kernel fuse_passes(const core::Kernel& step, std::span<const Extent> factors);

} // namespace brooksim::jit
