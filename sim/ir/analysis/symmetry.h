// Finds the kernels that do to each component of a vector what they do to the others.
//
// The card was fastest on float4, so many kernels are scalar ones written four at a time:
//
//     next = 0.25f * (grid[at - dx] + grid[at + dx] + grid[at - dy] + grid[at + dy]);
//
// There it does not matter which instance and component a number belongs to. Elements may stay
// packed as they lie in memory, with no shuffles to part their components or to join them again.
#pragma once

#include "sim/ir/analysis/variation.h"

namespace brooksim::core {

/// The width of the kernel's Outputs, if they all have one above 1 and the kernel is symmetric.
/// That is: each component that it stores comes, by one formula, from uniform values and from that
/// component of the elements that it loads; and nothing else depends on those elements.
///
/// Only a load of that width which differs from lane to lane counts as such an element.
std::optional<unsigned> symmetric_width(const Kernel& kernel, const Variations& variations);

} // namespace brooksim::core
