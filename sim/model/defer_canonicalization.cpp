// Arithmetic reads a denormal as zero and any NaN as a NaN, so the exact bits of a result matter
// only where they reach a store through copies: variables and selects.
//
// A value is *loose* if it may be an arithmetic result that is not yet canonical, and *raw* if it
// may be loaded bits, which must stay as they are. A loose value is canonicalised as late as
// possible: at the store, or where it would be copied into something raw.

#include "sim/model/builder.h"
#include "sim/model/flow.h"
#include "sim/model/passes.h"
#include "sim/model/primitives.h"
#include "sim/model/walk.h"

#include <map>

namespace brooksim {
namespace {

using namespace core;

/// Calls `visit(from, to)` for each copy that the statement makes. `from` is a Value, by reference,
/// unless the statement reads a variable.
template <class Statement, class Visit>
void for_each_copy(Statement& stmt, const Visit& visit) {
  if (auto* write = std::get_if<Write>(&stmt.node)) {
    visit(write->value, write->variable);
  } else if (auto* let = std::get_if<Let>(&stmt.node)) {
    if (auto* read = std::get_if<Read>(&let->definition))
      visit(read->variable, let->result);
    if (auto* apply = std::get_if<Apply>(&let->definition); apply && apply->op == Op::Select) {
      visit(apply->operands[1], let->result);
      visit(apply->operands[2], let->result);
    }
  }
}

struct Analysis {
  FlowGraph::Set raw, arithmetic, stored;

  template <class Node>
  bool is_loose(Node node) const {
    return arithmetic[node] && !raw[node];
  }
};

Analysis analyse(const Kernel& kernel) {
  FlowGraph forward(kernel);
  FlowGraph backward(kernel);
  std::vector<Value> raw, arithmetic, stored;
  const auto classify = [&](const Let& let) {
    const Kind kind = kernel.kind(let.result);
    if (const auto* literal = std::get_if<Literal>(&let.definition)) {
      if (evaluate(Op::Canonicalize, kind, literal->bits) != literal->bits)
        raw.push_back(let.result);
    } else if (const auto* apply = std::get_if<Apply>(&let.definition)) {
      if (apply->op == Op::FromBits)
        raw.push_back(let.result);
      else if (apply->op != Op::Select && apply->op != Op::SignedToFloat &&
               apply->op != Op::UnsignedToFloat)
        arithmetic.push_back(let.result);
    } else if (std::holds_alternative<Constant>(let.definition)) {
      raw.push_back(let.result);
    }
  };
  for_each_statement(kernel.body, [&](const Stmt& stmt) {
    for_each_copy(stmt, [&](auto from, auto to) {
      forward.add_edge(from, to);
      backward.add_edge(to, from);
    });
    if (const auto* let = std::get_if<Let>(&stmt.node); let && is_real(kernel.kind(let->result)))
      classify(*let);
    else if (const auto* load = std::get_if<Load>(&stmt.node))
      raw.insert(raw.end(), load->results.begin(), load->results.end());
    else if (std::holds_alternative<Store>(stmt.node))
      for_each_operand(stmt, [&](Value value) { stored.push_back(value); });
  });
  return {forward.reachable(raw), forward.reachable(arithmetic), backward.reachable(stored)};
}

class Deferrer {
public:
  explicit Deferrer(Kernel& kernel) : analysis_(analyse(kernel)), builder_(kernel) {}

  Block rewrite(Block block) {
    return builder_.block([&] {
      for (Stmt& stmt : block)
        statement(stmt);
    });
  }

private:
  void statement(Stmt& stmt) {
    builder_.location = stmt.location;
    for_each_block(stmt, [&](Block& inner) { inner = rewrite(std::move(inner)); });
    if (std::holds_alternative<Store>(stmt.node))
      for_each_operand(stmt, [&](Value& value) { tighten(value); });
    for_each_copy(stmt, [&]<class From>(From& from, auto to) {
      if constexpr (std::is_same_v<From, Value>)
        if (analysis_.raw[to] && analysis_.stored[to])
          tighten(from);
    });
    for_each_operand(stmt, [&](Value& value) { value = without_canonicalize(value); });

    if (const auto* apply = definition_in<Apply>(stmt); apply && apply->op == Op::Canonicalize)
      removed_.emplace(std::get<Let>(stmt.node).result, apply->operands[0]);
    else
      builder_.append(std::move(stmt));
  }

  void tighten(Value& value) {
    if (analysis_.is_loose(value))
      value = builder_.apply(Op::Canonicalize, without_canonicalize(value));
  }

  Value without_canonicalize(Value value) const {
    const auto operand = removed_.find(value);
    return operand == removed_.end() ? value : operand->second;
  }

  Analysis analysis_;
  Builder builder_;
  std::map<Value, Value> removed_; ///< The operand of each Canonicalize that went.
};

} // namespace

Kernel defer_canonicalization(const Kernel& kernel) {
  Kernel result = kernel;
  Deferrer deferrer(result);
  result.body = deferrer.rewrite(std::move(result.body));
  return result;
}

} // namespace brooksim
