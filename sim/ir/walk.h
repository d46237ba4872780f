// Traversals of the core tree. Each works on a const tree or on one that the visitor may change.
#pragma once

#include "sim/ir/core.h"

namespace brooksim::core {

/// Visits each Value that the statement itself uses, not those in its blocks.
template <class Statement, class Visit>
void for_each_operand(Statement& stmt, const Visit& visit) {
  if (auto* let = std::get_if<Let>(&stmt.node)) {
    if (auto* apply = std::get_if<Apply>(&let->definition))
      for (unsigned i = 0, count = arity(apply->op); i < count; ++i)
        visit(apply->operands[i]);
  } else if (auto* write = std::get_if<Write>(&stmt.node)) {
    visit(write->value);
  } else if (auto* load = std::get_if<Load>(&stmt.node)) {
    for (auto& coordinate : load->coordinates)
      visit(coordinate);
  } else if (auto* store = std::get_if<Store>(&stmt.node)) {
    for (auto& coordinate : store->coordinates)
      visit(coordinate);
    for (auto& value : store->values)
      if (value)
        visit(*value);
  } else if (auto* branch = std::get_if<If>(&stmt.node)) {
    visit(branch->condition);
  } else if (auto* hazard = std::get_if<Hazard>(&stmt.node)) {
    visit(hazard->condition);
  } else if (auto* check = std::get_if<BoundsCheck>(&stmt.node)) {
    for (auto& coordinate : check->coordinates)
      visit(coordinate);
  }
}

/// Visits each Value that the statement defines.
template <class Statement, class Visit>
void for_each_result(Statement& stmt, const Visit& visit) {
  if (auto* let = std::get_if<Let>(&stmt.node))
    visit(let->result);
  else if (auto* load = std::get_if<Load>(&stmt.node))
    for (auto& result : load->results)
      visit(result);
}

/// Visits the blocks directly inside a statement.
template <class Statement, class Visit>
void for_each_block(Statement& stmt, const Visit& visit) {
  if (auto* branch = std::get_if<If>(&stmt.node)) {
    visit(branch->then_block);
    visit(branch->else_block);
  } else if (auto* region = std::get_if<Region>(&stmt.node)) {
    visit(region->body);
  }
}

/// Visits every statement at any depth, each before those inside it.
template <class Statements, class Visit>
void for_each_statement(Statements& block, const Visit& visit) {
  for (auto& stmt : block) {
    visit(stmt);
    for_each_block(stmt, [&](auto& inner) { for_each_statement(inner, visit); });
  }
}

/// The definition in `stmt`, if it is a Let of this form.
template <class Definition>
const Definition* definition_in(const Stmt& stmt) {
  const auto* let = std::get_if<Let>(&stmt.node);
  return let ? std::get_if<Definition>(&let->definition) : nullptr;
}

} // namespace brooksim::core
