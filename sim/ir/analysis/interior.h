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

/// A program may deal with its edges by itself, as in
///
///     left = image[x == 0 ? width - 1 : x - 1];
///
/// Away from them, such a test always goes one way, and without it the index steps evenly. A
/// quotient or a remainder that wraps an index counts as a test too: see plateaus.h.
struct SettledTests {
  Box positions;
  std::vector<Assumption> outcomes; ///< Throughout those.
};

/// `kernel` has been through split_variables(), and `tests` are comparisons in it, or operations
/// that may_have_plateau(). One is passed over if it would cost more than a sixteenth of the
/// launch.
SettledTests settle_tests(const Kernel& kernel, std::span<const Let* const> tests,
                          const LaunchFacts& launch);

} // namespace brooksim::core
