// `--arith varied`: rewrites a kernel to compute as another R700 might have (other_chip.h), with a
// driver that merges each product into the sum that uses it. The result is an ordinary core tree,
// so every engine runs it, and gives the same bits.
//
//     float %3 = divide %0, %1    ->    float %5 = reciprocal %1, moved by up to 1 ULP
//     float %4 = add %3, %2             float %6 = multiply_add %0, %5, %2
#pragma once

#include "sim/ir/core.h"

namespace brooksim {

/// A place where the varied kernel may part from the model.
struct Departure {
  Location location;
  std::string description; ///< "the last bits of rsqrt"
};

struct VariedKernel {
  core::Kernel kernel;
  std::vector<Departure> departures; ///< In the order of the tree.
};

/// Only the first `limit` departures are made, which lets a caller find the one that matters.
VariedKernel vary_arithmetic(const core::Kernel& kernel, std::uint32_t seed,
                             std::size_t limit = SIZE_MAX);

} // namespace brooksim
