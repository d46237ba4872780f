// Arithmetic reads a denormal as zero and any NaN as a NaN, so the exact bits of a result matter
// only where they are *seen*, by a store or a bit cast, at the end of a chain of copies. Variables
// and selects copy, and so does a conversion between Float and Double, as far as a NaN goes.
//
// A value is *loose* if it may be an arithmetic result that is not yet canonical, and *raw* if it
// may be loaded bits, which must stay as they are. A loose value is canonicalised as late as
// possible: where it is seen, or where it would be copied into something raw.

#include "sim/ir/passes/defer_canonicalization.h"

#include "sim/ir/analysis/flow.h"
#include "sim/ir/builder.h"
#include "sim/ir/primitives.h"
#include "sim/ir/walk.h"

#include <map>

namespace brooksim::core {
namespace {

bool converts_reals(const Apply& apply) {
  return apply.op == Op::FloatToDouble || apply.op == Op::DoubleToFloat;
}

bool sees_bits(const Stmt& stmt) {
  const auto* apply = definition_in<Apply>(stmt);
  return apply ? apply->op == Op::ToBits || apply->op == Op::LowWord || apply->op == Op::HighWord
               : std::holds_alternative<Store>(stmt.node);
}

/// What the conversion makes of a NaN, from its bits.
Term converted_nan(Term nan) {
  constexpr double sign = 0x8000'0000;
  if (nan.kind() == Kind::Double)
    return apply(Op::FromBits, (apply(Op::HighWord, nan) & sign) | 0x7FC0'0000);
  // The sign, spread over three more bits, lands on an exponent that is all ones anyway.
  const Term bits = apply(Op::ToBits, nan);
  const Term high = apply(Op::ShiftRightSigned, bits, bits.like(3)) | 0x7000'0000;
  return apply(Op::FromWords, bits << 29, high);
}

/// Calls `visit(from, to)` for each copy that the statement makes. `from` is a Value, by reference,
/// unless the statement reads a variable.
template <class Statement, class Visit>
void for_each_copy(Statement& stmt, const Visit& visit) {
  if (auto* write = std::get_if<Write>(&stmt.node)) {
    visit(write->value, write->variable);
  } else if (auto* let = std::get_if<Let>(&stmt.node)) {
    if (auto* read = std::get_if<Read>(&let->definition))
      visit(read->variable, let->result);
    auto* apply = std::get_if<Apply>(&let->definition);
    if (apply && apply->op == Op::Select) {
      visit(apply->operands[1], let->result);
      visit(apply->operands[2], let->result);
    } else if (apply && converts_reals(*apply)) {
      visit(apply->operands[0], let->result);
    }
  }
}

struct Analysis {
  FlowGraph::Set raw, arithmetic, seen;

  template <class Node>
  bool must_be_exact(Node node) const {
    return raw[node] && seen[node];
  }

  template <class Node>
  bool is_loose(Node node) const {
    return arithmetic[node] && !raw[node];
  }
};

Analysis analyse(const Kernel& kernel) {
  FlowGraph forward(kernel);
  FlowGraph backward(kernel);
  std::vector<Value> raw, arithmetic, seen;
  const auto classify = [&](const Let& let) {
    const Kind kind = kernel.kind(let.result);
    if (const auto* literal = std::get_if<Literal>(&let.definition)) {
      if (evaluate(Op::Canonicalize, kind, literal->bits) != literal->bits)
        raw.push_back(let.result);
    } else if (const auto* apply = std::get_if<Apply>(&let.definition)) {
      if (apply->op == Op::FromBits || apply->op == Op::FromWords)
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
    else if (sees_bits(stmt))
      for_each_operand(stmt, [&](Value value) { seen.push_back(value); });
  });
  return {forward.reachable(raw), forward.reachable(arithmetic), backward.reachable(seen)};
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
    if (sees_bits(stmt))
      for_each_operand(stmt, [&](Value& value) { tighten(value); });
    for_each_copy(stmt, [&]<class From>(From& from, auto to) {
      if constexpr (std::is_same_v<From, Value>)
        if (analysis_.must_be_exact(to))
          tighten(from);
    });
    for_each_operand(stmt, [&](Value& value) { value = without_canonicalize(value); });

    const auto* apply = definition_in<Apply>(stmt);
    if (apply && apply->op == Op::Canonicalize) {
      removed_.emplace(std::get<Let>(stmt.node).result, apply->operands[0]);
      return;
    }
    if (apply && converts_reals(*apply))
      if (Let& let = std::get<Let>(stmt.node); analysis_.must_be_exact(let.result))
        let.definition = exactly(*apply);
    builder_.append(std::move(stmt));
  }

  Apply exactly(const Apply& conversion) {
    const Term operand = builder_.term(conversion.operands[0]);
    return {Op::Select,
            {apply(Op::NotEqual, operand, operand), converted_nan(operand),
             apply(Op::Canonicalize, apply(conversion.op, operand))}};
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

Kernel defer_canonicalization(Kernel kernel) {
  Deferrer deferrer(kernel);
  kernel.body = deferrer.rewrite(std::move(kernel.body));
  return kernel;
}

} // namespace brooksim::core
