// Finds the interior of a launch: the positions at which gathers need no clamping.
//
// A filter reads past its image only near the edges, and a matrix product never does. If `image` is
// 100 wide, the interior of
//
//     sum = image[x - 1] + image[x + 2];
//
// is x from 1 to 97. There the indices are also known to be whole and unrounded, though they may
// have been worked out in floats, so the code for it needs no check of any sort.
#pragma once

#include "sim/ir/analysis/launch_values.h"

namespace brooksim::core {

struct Interior {
  Box positions;
  std::vector<Value> loads; ///< Those for which it holds, by their first results, in order.
  /// The most bytes that one of them may range over for a single instance, as a loop moves it.
  std::size_t reach = 0;
};

/// `kernel` has been through split_variables(), and `candidates` are loads of its Gathers. One is
/// passed over if it would cost the interior more than a quarter of the launch.
Interior find_interior(const Kernel& kernel, std::span<const Load* const> candidates,
                       const LaunchFacts& launch);

} // namespace brooksim::core
