// Finds gathers that probably read two cells side by side, as a bilinear filter's do:
//
//     left = image[y][x];  right = image[y][x + 1];
//
// Floats round and coordinates are clamped, so code that relies on a pair must check it.
#pragma once

#include "sim/ir/analysis/variation.h"

#include <unordered_map>

namespace brooksim::core {

/// Maps both loads of each pair to the first. They stand in one block, and read words from a Gather
/// memory at an x that has no stride.
std::unordered_map<const Load*, const Load*> find_neighbours(const Kernel& kernel,
                                                             const Variations& variations);

} // namespace brooksim::core
