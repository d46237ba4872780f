// What the engine needs to know of a kernel to plan a launch. The costs are rough, and only speed
// depends on them.
#pragma once

#include "sim/ir/analysis/variation.h"
#include "sim/jit/target.h"

namespace brooksim::jit {

struct Traits {
  std::size_t cost = 0;  ///< Cycles for one vector of instances, with a guess for each loop.
  std::size_t steps = 0; ///< See steps_to_compile().
  unsigned vectors = 1;  ///< How many a gang should have.
  unsigned vectors_if_tuned = 1; ///< The same, if the kernel runs long enough to repay more code.
  unsigned vectors_if_flattened = 1; ///< The same, if the kernel came from flatten_components().
  bool has_loops = false;
  bool uses_position = false;
  /// Instances above one another touch the same cache lines, as in a matrix product or a transpose.
  bool shares_columns = false;
  /// A loop has a gather that Specialization::speculative would simplify.
  bool can_speculate = false;
  /// The gathers that run along a row or stay in place, which core::find_interior() could simplify.
  std::vector<const core::Load*> row_gathers;
  /// Comparisons and wraps of the position, which core::settle_tests() could take away.
  std::vector<const core::Let*> position_tests;
  /// The arrays of which each lane gathers from a row of its own, as in a sum of rows.
  std::vector<core::Memory> read_across_rows;
  /// Its loops gather along rows, as a filter does. If they only read a table, or read cells with
  /// no pattern, more vectors serve them better.
  bool wants_unrolling = false;
  std::size_t scattered_gathers = 0; ///< Those that are not along a row.
  bool can_unroll_gathers = false;   ///< There are some such, and not too many.
  /// A slow divider would set the pace, even with the extra steps of quotients.h.
  bool waits_for_divider = false;
  unsigned rows = 1; ///< How many unroll_and_jam() may join and should, at most.

  bool scatters = false; ///< To one memory, or to one for each field of a struct.
  bool loads_scatter = false;
  bool scatters_parts = false; ///< Some store leaves components out.
  bool scatters_once = true;   ///< To each memory, at most. Then lane order is instance order.
};

/// `kernel` has been through split_variables(). The result points into it.
Traits find_traits(const core::Kernel& kernel, const Target& target);

/// Whether it is from a Gather memory, with no pattern that a plain load could serve.
bool is_scattered_gather(const core::Kernel& kernel, const core::Variations& variations,
                         const core::Load& load);

/// In cycles, for one vector.
std::size_t cost_of(core::Op op);

} // namespace brooksim::jit
