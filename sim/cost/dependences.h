// Which instructions of a block must come before which.
#pragma once

#include "sim/cost/code.h"

namespace brooksim::cost {

/// Of one instruction. Others are named by their index in the block.
struct Dependences {
  std::vector<std::size_t> after;       ///< These must wait for a later bundle.
  std::vector<std::size_t> overwriters; ///< These replace an operand, and so may share its bundle.
  std::size_t predecessors = 0;         ///< How often it is in those two lists of others.
  unsigned height = 0;                  ///< The bundles of the longest chain that it starts.
  bool makes_address = false;           ///< It leads to a fetch with no other fetch between.
};

std::vector<Dependences> dependences_of(const Block& block);

} // namespace brooksim::cost
