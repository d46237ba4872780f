// Divergence analysis: how each value varies across a gang, the instances that run together as
// vector lanes.
//
// A uniform value is computed once, in scalar code, and a branch on it needs no mask. A value that
// steps evenly from lane to lane turns a gather into a plain load.
#pragma once

#include "sim/ir/core.h"

#include <unordered_set>

namespace brooksim::core {

struct Variation {
  /// The step from a lane to the next: 0 if uniform, none if there is no pattern. Any other stride
  /// is only likely, since floats may round: the code must check it.
  std::optional<int> stride = 0;
  /// Whether the value may be computed from the instance's x and y, not counting branches on them.
  bool follows_x = false, follows_y = false;

  bool is_uniform() const { return stride == 0; }
  bool is_strided() const { return stride && stride != 0; }
  bool operator==(const Variation&) const = default;
};

/// Small enough that a gang of 64 lanes spans far less than a float can count.
inline constexpr int max_stride = 64;

/// A kernel, and what is known of it. It points into the kernel.
struct Variations {
  std::vector<Variation> values, variables;
  std::vector<const Let::Definition*> definitions; ///< By value; null for a loaded one.
  /// By label: some lanes may wait at the region's end while others go on inside.
  std::vector<bool> divergent_regions;
  /// The writes that must leave the lanes outside the mask as they are.
  std::unordered_set<const Write*> masked_writes;

  const Variation& operator[](Value value) const { return values[index(value)]; }
  const Variation& operator[](Variable variable) const { return variables[index(variable)]; }

  template <class Definition>
  const Definition* definition(Value value) const {
    return std::get_if<Definition>(definitions[index(value)]);
  }

  /// The value, if it is a literal of a Float or an Int, and no further from 0 than max_stride.
  std::optional<float> small_number(const Kernel& kernel, Value value) const;
};

/// `kernel` has been through split_variables(). With `along_rows`, the lanes of a gang are
/// neighbours in one row; otherwise their positions are anything.
Variations find_variations(const Kernel& kernel, bool along_rows);

} // namespace brooksim::core
