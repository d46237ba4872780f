// Finds the constants that are worth compiling a kernel for: its divisors, and the bounds of its
// short loops.
//
// They tend to be the same in launch after launch, like the width of a stream under address
// translation, or the factor of a reduction's pass. A literal divisor becomes a multiplication or a
// shift, and a loop with a literal bound can be unrolled.
#pragma once

#include "sim/ir/analysis/launch_values.h"

namespace brooksim::core {

/// It points into the kernel, which has been through split_variables().
class ShapeConstants {
public:
  explicit ShapeConstants(const Kernel& kernel);

  /// Those of a launch, and what else the launch settles about a division: the signs of its
  /// operands, and a quotient that all instances share. Empty if no constant is worth it.
  std::vector<Assumption> assumptions(const LaunchFacts& launch) const;

private:
  void note_bounds(const Region& loop);
  void note_tested(Value condition);
  bool is_sign_test(const Apply& apply) const;

  template <class Definition>
  const Definition* definition(Value value) const {
    return std::get_if<Definition>(definitions_[index(value)]);
  }

  const Kernel& kernel_;
  std::vector<const Let::Definition*> definitions_; ///< By value; null for a loaded one.
  std::vector<bool> is_invariant_;                  ///< By value: made of constants and literals.
  std::vector<Value> divisors_, bounds_;            ///< All are invariant, and none is a literal.
};

} // namespace brooksim::core
