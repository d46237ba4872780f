// A core tree that is only arithmetic, as a function on numbers. It lets a tool that has no engine
// use a definition that is written as a tree.
#pragma once

#include "sim/ir/core.h"

#include <span>

namespace brooksim::core {

class Formula {
public:
  /// Each statement defines a literal, a constant or a primitive.
  explicit Formula(Kernel kernel) : kernel_(std::move(kernel)), values_(kernel_.values.size()) {}

  /// Computes every value. Constants that are not given are zero.
  void evaluate(std::span<const Bits> constants);
  Bits operator[](Value value) const { return values_[index(value)]; }

private:
  Kernel kernel_;
  std::vector<Bits> values_;
};

} // namespace brooksim::core
