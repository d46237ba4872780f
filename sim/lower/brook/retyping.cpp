#include "sim/lower/brook/retyping.h"

#include "sim/lower/brook/intrinsics.h"

#include <algorithm>

namespace brooksim::lowering {
namespace {

using core::Kind;
using typed::BinaryOp;
using typed::Intrinsic;

bool is_bool(const Number& number) { return number.term.kind() == Kind::Bool; }

/// A bool takes the other's type, and two are added as ints. Under Quirk::IntegerIndexOf, indexof
/// is an int too.
Scalar common_scalar(const Number& a, const Number& b) {
  const auto own = [](const Number& number) {
    return number.mistaken_for_int == Quirk::IntegerIndexOf ? Scalar::Int : number.scalar;
  };
  if (is_bool(a) || is_bool(b))
    return !is_bool(a) ? own(a) : !is_bool(b) ? own(b) : Scalar::Int;
  return std::max(own(a), own(b));
}

Number as_operand(Emitter& emitter, Number number, Scalar scalar) {
  if (number.mistaken_for_int == Quirk::IntegerIndexOf && is_integer(scalar))
    return number;
  number = convert(emitter, number, scalar, true);
  return is_bool(number) ? Number{settled(number), scalar} : number;
}

/// Gives `actual`, and tells the sanitizer if it is not what the language's types would give.
Number blamed(Emitter& emitter, const Number& actual, Scalar checked,
              const std::function<Number()>& intended) {
  emitter.hazard(Quirk::RetypedOperand, [&] {
    const Term is = settled(convert(emitter, actual, checked));
    const Term should_be = settled(intended());
    const Term is_number = apply(core::Op::Equal, should_be, should_be);
    return is_number & (is != should_be);
  });
  return actual;
}

bool has_other_kind(Scalar scalar, Scalar checked) {
  return core::kind_of(scalar) != core::kind_of(checked);
}

} // namespace

Number retyped_unary(Emitter& emitter, typed::UnaryOp op, const Number& operand, Scalar checked) {
  if (op == typed::UnaryOp::Complement && !is_bool(operand) && !is_integer(operand.scalar))
    return unary(emitter, op, convert(emitter, operand, checked, true)); // brcc gives up on this.
  if (!is_bool(operand) || op == typed::UnaryOp::LogicalNot)
    return unary(emitter, op, operand);
  if (op == typed::UnaryOp::Negate)
    return unary(emitter, op, {operand.term, Scalar::Int});
  emitter.hazard(Quirk::RetypedOperand);
  return {~operand.term, checked};
}

Number retyped_binary(Emitter& emitter, BinaryOp op, const Number& left, const Number& right,
                      Scalar checked) {
  if (op == BinaryOp::LogicalAnd || op == BinaryOp::LogicalOr)
    return binary(emitter, op, left, right);
  if (op == BinaryOp::ShiftLeft || op == BinaryOp::ShiftRight) {
    // The count takes the type of what is shifted.
    const bool is_natural = !is_bool(left) && is_unsigned(left.scalar) && !left.mistaken_for_int;
    const Number count = convert(emitter, right, is_natural ? Scalar::UInt : Scalar::Int);
    if (!is_bool(left))
      return binary(emitter, op,
                    convert(emitter, left, is_integer(left.scalar) ? left.scalar : checked, true),
                    count);
    const Number bit{left.term, Scalar::Int};
    return blamed(emitter, binary(emitter, op, bit, {truth(count), Scalar::Int}), checked,
                  [&] { return binary(emitter, op, bit, count); });
  }

  const bool is_bitwise = op == BinaryOp::BitAnd || op == BinaryOp::BitOr || op == BinaryOp::BitXor;
  if (is_bitwise && is_bool(left) && is_bool(right))
    return {op == BinaryOp::BitAnd  ? left.term & right.term
            : op == BinaryOp::BitOr ? left.term | right.term
                                    : left.term ^ right.term,
            checked};

  const auto in = [&](Scalar scalar) {
    const Number first = as_operand(emitter, left, scalar);
    return binary(emitter, op, first, as_operand(emitter, right, scalar));
  };
  const Scalar common = common_scalar(left, right);
  if (!is_integer(common) && (is_bitwise || op == BinaryOp::Remainder))
    return in(checked); // brcc gives up on these.
  const Number result = in(common);
  if (!has_other_kind(common, checked) || result.mistaken_for_int == Quirk::IntegerIndexOf)
    return result;
  return blamed(emitter, result, checked, [&] { return in(checked); });
}

Number retyped_choice(Emitter& emitter, Term holds, const Number& first, const Number& second,
                      Scalar checked) {
  const auto in = [&](Scalar scalar) {
    const auto arm = [&](Number number) {
      number = as_operand(emitter, number, scalar);
      if (is_integer(scalar) && !is_integer(number.scalar))
        number = {number.term, Scalar::Int};
      return number;
    };
    const Number if_true = arm(first);
    return choose(emitter, holds, if_true, arm(second));
  };
  if (is_bool(first) && is_bool(second))
    return {select(holds, first.term, second.term), checked};
  const Scalar common = common_scalar(first, second);
  const auto is_uint = [](const Number& arm) {
    return arm.scalar == Scalar::UInt && !arm.mistaken_for_int && !is_bool(arm);
  };
  if (!is_integer(common))
    return in(common);
  if (is_uint(first) || is_uint(second))
    return {in(common).term, Scalar::UInt};

  // Other integers and bools are moved as they are, and the result has the type of the first arm. A
  // true bool is all ones, and only its lowest bit counts.
  Number result = in(common);
  if (is_bool(first))
    return blamed(emitter, {(result.term & 1) != 0, checked}, checked, [&] { return in(checked); });
  if (is_bool(second)) {
    result.term = select(holds, result.term, -result.term);
    result.mistaken_for_int = first.mistaken_for_int;
    return blamed(emitter, result, checked, [&] { return in(checked); });
  }
  if (is_integer(first.scalar) && emitter.profile.has(Quirk::SignedDifference) &&
      !result.mistaken_for_int)
    return {result.term, first.scalar, first.mistaken_for_int};
  return result;
}

Numbers retyped_intrinsic(Emitter& emitter, Intrinsic intrinsic, std::vector<Numbers> arguments,
                          Scalar checked) {
  if (intrinsic == Intrinsic::All || intrinsic == Intrinsic::Any)
    return call_intrinsic(emitter, intrinsic, arguments, checked);

  const bool has_integer_form =
      intrinsic == Intrinsic::Abs || intrinsic == Intrinsic::Max || intrinsic == Intrinsic::Min;
  const bool keeps_type =
      intrinsic == Intrinsic::Dot || (has_integer_form && checked != Scalar::Double);
  const Scalar scalar =
      keeps_type ? common_scalar(arguments.front()[0], arguments.back()[0]) : Scalar::Float;
  for (Numbers& argument : arguments)
    for (Number& number : argument)
      if (keeps_type)
        number = convert(emitter, number, scalar, is_integer(number.scalar));

  Numbers result = call_intrinsic(emitter, intrinsic, arguments, scalar);
  for (Number& number : result)
    number.term = settled(number);
  return result;
}

} // namespace brooksim::lowering
