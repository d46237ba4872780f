// Finds the loops that step through arrays at a fixed stride, as a matrix product's does.
//
// Clamping each index costs such a loop as much again as its work. But if the first and the last
// index of every load lie inside its array, so do all between, and one test before the loop can
// choose a copy of it that clamps nothing. Brook+ programs often count in floats, which behave as
// integers while they are small and whole; that test checks this too.
#pragma once

#include "sim/model/core.h"

#include <map>
#include <set>

namespace brooksim::opencl {

/// A value that is `first + lap * step` in each lap of a loop, from 0. An Int wraps.
struct Progression {
  core::Value first, step;

  auto operator<=>(const Progression&) const = default;
};

struct StridedLoad {
  core::Memory memory;
  std::vector<Progression> coordinates;
  Progression element; ///< Its number in the buffer, as long as no coordinate is clamped.
};

struct StridedLoop {
  core::Block
      preparation; ///< Defines the values below. It has no effect, and runs before the loop.
  /// A lap gets as far as the loads only if `test` holds, which is `lesser < greater` as signed
  /// Ints.
  core::Value test;
  Progression lesser, greater;
  bool or_equal = false;
  std::map<core::Value, StridedLoad> loads; ///< By their first result.
  std::set<Progression> floats; ///< All of the above holds only if these stay small and whole.
};

using StridedLoops = std::map<core::Label, StridedLoop>;

/// Only innermost loops count. Adds values to the kernel, and leaves its body alone.
StridedLoops find_strided_loops(core::Kernel& kernel);

} // namespace brooksim::opencl
