// Traversals of the checked tree of a kernel.
#pragma once

#include "base/match.h"
#include "grammar/brook/kernel/tree.h"

namespace brooksim::typed {

/// Visits the expressions directly inside one, in the order of the source.
template <class Visit>
void for_each_part(const Expr& expr, const Visit& visit) {
  const auto some = [&](const auto&... parts) { (visit(*parts), ...); };
  const auto all = [&](const std::vector<Expr>& parts) { std::ranges::for_each(parts, visit); };
  match(
      expr.node, //
      [&](const Swizzle& it) { some(it.vector); }, [&](const Member& it) { some(it.record); },
      [&](const Subscript& it) { all(it.indices); }, [&](const Unary& it) { some(it.operand); },
      [&](const Binary& it) { some(it.left, it.right); },
      [&](const Assign& it) { some(it.target, it.value); },
      [&](const Increment& it) { some(it.target); },
      [&](const Conditional& it) { some(it.condition, it.if_true, it.if_false); },
      [&](const Convert& it) { some(it.operand); }, [&](const Construct& it) { all(it.parts); },
      [&](const Call& it) { all(it.arguments); },
      [&](const IntrinsicCall& it) { all(it.arguments); },
      [&](const Comma& it) { some(it.first, it.second); }, [](const Literal&) {},
      [](const Name&) {}, [](const Position&) {}, [](const IndexOf&) {});
}

/// Visits each expression that is no part of another, at any depth, and says whether its value is
/// used.
template <class Visit>
void for_each_full_expression(const Block& block, const Visit& visit) {
  const auto maybe = [&](const std::optional<Expr>& expr, bool is_used) {
    if (expr)
      visit(*expr, is_used);
  };
  for (const Stmt& stmt : block)
    match(
        stmt.node, //
        [&](const Declare& it) { maybe(it.initial, true); },
        [&](const Return& it) { maybe(it.value, true); },
        [&](const Evaluate& it) { visit(it.expr, false); },
        [&](const If& it) {
          visit(it.condition, true);
          for_each_full_expression(it.then_block, visit);
          for_each_full_expression(it.else_block, visit);
        },
        [&](const Loop& it) {
          maybe(it.condition, true);
          maybe(it.step, false);
          for_each_full_expression(it.body, visit);
        },
        [](const auto&) {});
}

} // namespace brooksim::typed
