#include "sim/ir/passes/remove_unused.h"

#include "base/match.h"
#include "sim/ir/analysis/flow.h"
#include "sim/ir/walk.h"

#include <algorithm>

namespace brooksim::core {
namespace {

FlowGraph::Set find_used(const Kernel& kernel) {
  FlowGraph needs(kernel);
  std::vector<Value> roots;
  for_each_statement(kernel.body, [&](const Stmt& stmt) {
    match(
        stmt.node,
        [&](const Let& let) {
          if (const auto* read = std::get_if<Read>(&let.definition))
            needs.add_edge(let.result, read->variable);
          for_each_operand(stmt, [&](Value operand) { needs.add_edge(let.result, operand); });
        },
        [&](const Write& write) { needs.add_edge(write.variable, write.value); },
        [&](const Load& load) {
          for (const Value result : load.results)
            for (const Value coordinate : load.coordinates)
              needs.add_edge(result, coordinate);
        },
        [&](const auto&) { for_each_operand(stmt, [&](Value root) { roots.push_back(root); }); });
  });
  return needs.reachable(roots);
}

/// Returns whether a branch went, which may leave its condition unused.
bool sweep(Block& block, const FlowGraph::Set& used) {
  bool lost_branch = false;
  for (Stmt& stmt : block)
    for_each_block(stmt, [&](Block& inner) { lost_branch = sweep(inner, used) || lost_branch; });
  std::erase_if(block, [&](const Stmt& stmt) {
    return match(
        stmt.node, [&](const Let& let) { return !used[let.result]; },
        [&](const Declare& declare) { return !used[declare.variable]; },
        [&](const Write& write) { return !used[write.variable]; },
        [&](const Load& load) {
          return std::ranges::none_of(load.results, [&](Value result) { return used[result]; });
        },
        [&](const If& branch) {
          const bool empty = branch.then_block.empty() && branch.else_block.empty();
          lost_branch = lost_branch || empty;
          return empty;
        },
        [](const auto&) { return false; });
  });
  return lost_branch;
}

} // namespace

Kernel remove_unused(Kernel kernel) {
  if (sweep(kernel.body, find_used(kernel)))
    sweep(kernel.body, find_used(kernel));
  return kernel;
}

} // namespace brooksim::core
