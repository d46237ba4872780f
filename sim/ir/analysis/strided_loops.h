// Finds the loops that step through arrays at a fixed stride, as a matrix product's does.
//
// Clamping each index costs such a loop as much again as its work. But if the first and the last
// index of every load lie inside its array, so do all between, and one test before the loop can
// choose a copy of it that clamps nothing. Brook+ programs often count in floats, which behave as
// integers while they are small and whole; that test checks this too.
#pragma once

#include "sim/ir/core.h"

#include <map>
#include <set>

namespace brooksim::core {

/// A value that is `first + iteration * step` in each iteration of a loop, from 0. An Int wraps.
struct Recurrence {
  Value first, step;

  auto operator<=>(const Recurrence&) const = default;
};

struct StridedLoad {
  Memory memory;
  std::vector<Recurrence> coordinates;
  Recurrence element; ///< Its number in the buffer, as long as no coordinate is clamped.
};

struct StridedLoop {
  Block preheader; ///< Defines the values below. It has no effect, and runs before the loop.
  /// An iteration gets as far as the loads only if `test` holds, which is `lesser < greater` as
  /// signed Ints.
  Value test;
  Recurrence lesser, greater;
  bool or_equal = false;
  std::map<Value, StridedLoad> loads; ///< By their first result.
  std::set<Recurrence> floats; ///< All of the above holds only if these stay small and whole.
};

using StridedLoops = std::map<Label, StridedLoop>;

/// Only innermost loops count. Adds values to the kernel, and leaves its body alone.
StridedLoops find_strided_loops(Kernel& kernel);

} // namespace brooksim::core
