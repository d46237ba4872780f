// brcc flattens `a[i + 1][j]` by pasting text, which gives `i + 1 * N + j`. To get the same wrong
// element for any subscripts, we paste their operands and operators too, and parse the result.

#include "sim/lower/brook/constant_array.h"

#include <algorithm>

namespace brooksim::lowering {
namespace {

using typed::BinaryOp;

/// Operands with an operator between each two, and no parentheses.
struct Chain {
  Numbers operands;
  std::vector<BinaryOp> operators;
};

/// brcc prints only the parentheses that precedence needs inside one subscript.
void append(Chain& chain, const typed::Expr& expr, int weakest, const Evaluate& evaluate) {
  const auto* operation = std::get_if<typed::Binary>(&expr.node);
  if (!operation || precedence(operation->op) < weakest)
    return chain.operands.push_back(evaluate(expr)[0]);
  append(chain, *operation->left, precedence(operation->op), evaluate);
  chain.operators.push_back(operation->op);
  append(chain, *operation->right, precedence(operation->op) + 1, evaluate);
}

Number combine(Emitter& emitter, BinaryOp op, const Number& left, const Number& right) {
  const bool takes_reals = precedence(op) >= 9 && op != BinaryOp::Remainder;
  const Scalar common =
      std::min(std::max(left.scalar, right.scalar), takes_reals ? Scalar::Double : Scalar::UInt);
  const Number first = convert(emitter, left, common, true);
  return binary(emitter, op, first, convert(emitter, right, common, true));
}

/// Precedence climbing from operand `next`.
Number parse(Emitter& emitter, const Chain& chain, std::size_t& next, int weakest) {
  Number left = chain.operands[next];
  while (next < chain.operators.size() && precedence(chain.operators[next]) >= weakest) {
    const BinaryOp op = chain.operators[next++];
    left = combine(emitter, op, left, parse(emitter, chain, next, precedence(op) + 1));
  }
  return left;
}

Number value_of(Emitter& emitter, const Chain& chain) {
  std::size_t next = 0;
  return parse(emitter, chain, next, 0);
}

Chain pasted(Emitter& emitter, const std::vector<Chain>& subscripts,
             const std::vector<std::uint32_t>& dimensions) {
  Chain all;
  for (std::size_t axis = 0; axis < subscripts.size(); ++axis) {
    if (axis > 0)
      all.operators.push_back(BinaryOp::Add);
    std::ranges::copy(subscripts[axis].operands, std::back_inserter(all.operands));
    std::ranges::copy(subscripts[axis].operators, std::back_inserter(all.operators));
    for (const std::uint32_t size : std::span(dimensions).subspan(axis + 1)) {
      all.operators.push_back(BinaryOp::Multiply);
      all.operands.push_back({emitter.builder.integer(size), Scalar::Int});
    }
  }
  return all;
}

} // namespace

int precedence(BinaryOp op) {
  switch (op) {
  case BinaryOp::LogicalOr: return 1;
  case BinaryOp::LogicalAnd: return 2;
  case BinaryOp::BitOr: return 3;
  case BinaryOp::BitXor: return 4;
  case BinaryOp::BitAnd: return 5;
  case BinaryOp::Equal:
  case BinaryOp::NotEqual: return 6;
  case BinaryOp::ShiftLeft:
  case BinaryOp::ShiftRight: return 8;
  case BinaryOp::Add:
  case BinaryOp::Subtract: return 9;
  case BinaryOp::Multiply:
  case BinaryOp::Divide:
  case BinaryOp::Remainder: return 10;
  case BinaryOp::Less:
  case BinaryOp::LessEqual:
  case BinaryOp::Greater:
  case BinaryOp::GreaterEqual: break;
  }
  return 7;
}

Term constant_array_index(Emitter& emitter, const std::vector<std::uint32_t>& dimensions,
                          const typed::Subscript& subscript, const Evaluate& evaluate) {
  const bool pastes =
      emitter.profile.has(Quirk::ConstantArrayFlattening) && subscript.indices.size() > 1;
  std::vector<Chain> subscripts; // outermost first
  for (const typed::Expr& index : subscript.indices) {
    if (pastes) {
      append(subscripts.emplace_back(), index, 0, evaluate);
    } else {
      const Numbers parts = evaluate(index);
      for (std::size_t i = parts.size(); i-- > 0;)
        subscripts.push_back({{parts[i]}, {}});
    }
  }

  const auto whole = [&](const Chain& chain) {
    return settled(convert(emitter, value_of(emitter, chain), Scalar::Int));
  };
  const auto intended = [&] {
    Term flat = whole(subscripts[0]);
    for (std::size_t axis = 1; axis < std::min(subscripts.size(), dimensions.size()); ++axis) {
      const Term row = flat * dimensions[axis];
      flat = row + whole(subscripts[axis]);
    }
    return flat;
  };
  if (!pastes)
    return intended();
  const Term actual = whole(pasted(emitter, subscripts, dimensions));
  emitter.hazard(Quirk::ConstantArrayFlattening, [&] { return actual != intended(); });
  return actual;
}

} // namespace brooksim::lowering
