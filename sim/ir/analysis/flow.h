// A graph over the values and variables of a kernel, for asking what can reach what.
#pragma once

#include "sim/ir/core.h"

namespace brooksim::core {

class FlowGraph {
public:
  /// A set of values and variables.
  class Set {
  public:
    bool operator[](Value value) const { return members_[index(value)]; }
    bool operator[](Variable variable) const { return members_[values_ + index(variable)]; }

  private:
    friend FlowGraph;
    std::size_t values_ = 0;
    std::vector<bool> members_;
  };

  explicit FlowGraph(const Kernel& kernel)
      : values_(kernel.values.size()), successors_(values_ + kernel.variables.size()) {}

  template <class From, class To>
  void add_edge(From from, To to) {
    successors_[node(from)].push_back(node(to));
  }

  /// Whatever edges lead to from `roots`, and the roots themselves.
  Set reachable(const std::vector<Value>& roots) const;

private:
  static std::uint32_t node(Value value) { return index(value); }
  std::uint32_t node(Variable variable) const { return values_ + index(variable); }

  std::size_t values_;
  std::vector<std::vector<std::uint32_t>> successors_;
};

} // namespace brooksim::core
