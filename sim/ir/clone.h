// Repeats statements within a kernel. A copy gets values, variables and labels of its own, since
// each may be defined only once.
#pragma once

#include "sim/ir/builder.h"

#include <unordered_map>

namespace brooksim::core {

/// Makes one copy of a run of statements. What they use but do not define stays as it is.
class Cloner {
public:
  explicit Cloner(Builder& builder) : builder_(builder) {}

  void append(Stmt stmt);

  /// Makes later statements use `replacement`.
  void replace(Value original, Value replacement) { values_[original] = replacement; }
  /// What stands for `original` in the copy.
  Value operator[](Value original) const;

private:
  void rename(Stmt& stmt);

  Builder& builder_;
  std::unordered_map<Value, Value> values_;
  std::unordered_map<Variable, Variable> variables_;
  std::unordered_map<Label, Label> labels_;
};

} // namespace brooksim::core
