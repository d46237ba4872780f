#include "sim/model/lowering/numbers.h"

namespace brooksim::lowering {
namespace {

using core::Kind;
using core::Op;
using typed::BinaryOp;

bool is_shift(BinaryOp op) { return op == BinaryOp::ShiftLeft || op == BinaryOp::ShiftRight; }

Term as_kind(Term term, Kind kind) {
  if (term.kind() == Kind::Bool) {
    const Term one = term.builder->literal(kind, 1);
    return select(term, one, one.like(0));
  }
  return term.kind() == kind ? term : apply(Op::SignedToFloat, term);
}

Term compute(BinaryOp op, bool is_unsigned, Term a, Term b) {
  const auto divide = [&](Op on_magnitudes) {
    return is_unsigned ? apply(on_magnitudes, a, b) : divide_signed(on_magnitudes, a, b);
  };
  switch (op) {
  case BinaryOp::Add: return a + b;
  case BinaryOp::Subtract: return a - b;
  case BinaryOp::Multiply: return a * b;
  case BinaryOp::Divide:
    if (a.kind() == Kind::Int)
      return divide(Op::DivideUnsigned);
    return apply(a.kind() == Kind::Float ? Op::Divide : Op::Quotient, a, b);
  case BinaryOp::Remainder: return divide(Op::RemainderUnsigned);
  case BinaryOp::BitAnd:
  case BinaryOp::LogicalAnd: return a & b;
  case BinaryOp::BitOr:
  case BinaryOp::LogicalOr: return a | b;
  case BinaryOp::BitXor: return a ^ b;
  case BinaryOp::ShiftLeft: return a << b;
  case BinaryOp::ShiftRight:
    return apply(is_unsigned ? Op::ShiftRightUnsigned : Op::ShiftRightSigned, a, b);
  case BinaryOp::Equal: return a == b;
  case BinaryOp::NotEqual: return a != b;
  case BinaryOp::Less: return is_unsigned ? apply(Op::LessUnsigned, a, b) : a < b;
  case BinaryOp::LessEqual: return is_unsigned ? ~apply(Op::LessUnsigned, b, a) : a <= b;
  case BinaryOp::Greater: return compute(BinaryOp::Less, is_unsigned, b, a);
  case BinaryOp::GreaterEqual: break;
  }
  return compute(BinaryOp::LessEqual, is_unsigned, b, a);
}

/// A difference of small unsigned numbers may be negative, as after C's promotions. AMD's compiler
/// goes further, and treats a difference of uints alike.
Number difference(const Context& context, Term term, Scalar scalar) {
  if (scalar == Scalar::UInt && context.profile.has(Quirk::SignedDifference))
    return {term, scalar, Quirk::SignedDifference};
  return {term, is_unsigned(scalar) && scalar != Scalar::UInt ? Scalar::Int : scalar};
}

Term to_float(Context& context, const Number& number) {
  const Term term = settled(number);
  if (term.kind() != Kind::Int)
    return term.kind() == Kind::Double ? apply(Op::DoubleToFloat, term) : term;
  if (number.mistaken_for_int)
    context.hazard(*number.mistaken_for_int, [&] { return term < 0; });
  const bool as_unsigned = is_unsigned(number.scalar) && !number.mistaken_for_int;
  return apply(as_unsigned ? Op::UnsignedToFloat : Op::SignedToFloat, term);
}

Term to_integer(Term real, Scalar to) {
  return apply(is_unsigned(to) ? Op::FloatToUnsigned : Op::FloatToSigned, real);
}

/// Whether truncating the double `exact` and the float `cut` give different whole numbers.
Term truncates_differently(Term exact, Term cut) {
  const Term whole = apply(Op::FloatToDouble, apply(Op::Abs, apply(Op::Truncate, cut)));
  const Term magnitude = select(exact < 0, -exact, exact);
  return (magnitude < whole) | (magnitude >= whole + 1);
}

void append_hazard(Context& context, std::optional<Quirk> quirk,
                   const std::function<Term()>& condition) {
  core::Builder& builder = context.builder;
  const Term holds = condition ? condition() : builder.literal(Kind::Bool, 1);
  builder.append(
      {core::Hazard{quirk, context.chosen ? *context.chosen & holds : holds}, builder.location});
}

} // namespace

void Context::hazard(Quirk quirk, const std::function<Term()>& condition) {
  if (variant.mark_hazards)
    append_hazard(*this, quirk, condition);
}

void Context::cut_to_float(const std::function<Term()>& condition) {
  if (variant.mark_hazards && declares_doubles)
    append_hazard(*this, std::nullopt, condition);
}

Term settled(const Number& number) { return as_kind(number.term, core::kind_of(number.scalar)); }

Term truth(const Number& number) {
  return number.term.kind() == Kind::Bool ? number.term : number.term != 0;
}

Term divide_signed(Op op, Term a, Term b) {
  const auto negated_if = [](Term condition, Term x) { return select(condition, -x, x); };
  const Term a_negative = a < 0;
  const Term b_negative = b < 0;
  const Term dividend = negated_if(a_negative, a);
  const Term magnitude = apply(op, dividend, negated_if(b_negative, b));
  return negated_if(op == Op::DivideUnsigned ? a_negative ^ b_negative : a_negative, magnitude);
}

Number convert(Context& context, const Number& number, Scalar to, bool implicit) {
  const Scalar from = number.scalar;
  if (number.term.kind() == Kind::Bool)
    return {number.term, to};
  if (is_integer(to) && number.term.kind() == Kind::Int) {
    const bool mixed = implicit && to == Scalar::UInt && !is_unsigned(from) &&
                       context.profile.has(Quirk::MixedSignedness);
    if (mixed)
      return {number.term, to, Quirk::MixedSignedness};
    return {number.term, to, implicit && from == to ? number.mistaken_for_int : std::nullopt};
  }
  if (from == to)
    return implicit ? number : Number{settled(number), to};
  if (implicit && from == Scalar::Int && to == Scalar::Float &&
      context.profile.has(Quirk::IntegerIndexOf))
    return {number.term, to}; // it may yet meet an indexof, and so never be converted

  // There is no instruction between integers and doubles: they go through float.
  const Term single = to_float(context, number);
  if (to == Scalar::Float)
    return {single, to};
  if (to == Scalar::Double) {
    if (is_integer(from))
      context.cut_to_float([&] { return to_integer(single, from) != number.term; });
    return {apply(Op::FloatToDouble, single), to};
  }
  if (from == Scalar::Double)
    context.cut_to_float([&] { return truncates_differently(number.term, single); });
  return {to_integer(single, to), to};
}

Number unary(Context& context, typed::UnaryOp op, const Number& operand) {
  if (op == typed::UnaryOp::LogicalNot)
    return {~truth(operand), operand.scalar};
  if (operand.mistaken_for_int)
    return {op == typed::UnaryOp::Negate ? -operand.term : ~operand.term, operand.scalar,
            operand.mistaken_for_int};
  const Term term = settled(operand);
  if (op == typed::UnaryOp::Complement)
    return {~term, operand.scalar};
  if (operand.scalar == Scalar::Double && context.profile.has(Quirk::DoubleNegation)) {
    context.hazard(Quirk::DoubleNegation,
                   [&] { return (term == 0) & (apply(Op::Quotient, term.like(1), term) > 0); });
    return {0 - term, operand.scalar};
  }
  return difference(context, -term, operand.scalar);
}

Number binary(Context& context, BinaryOp op, const Number& left, const Number& right) {
  // The checker gave both sides one type, but a difference may since have turned signed.
  const bool follows_right = !is_shift(op) && is_unsigned(left.scalar) && is_integer(right.scalar);
  const Scalar scalar = follows_right ? right.scalar : left.scalar;
  if (op == BinaryOp::LogicalAnd || op == BinaryOp::LogicalOr) {
    const Term first = truth(left);
    return {compute(op, false, first, truth(right)), left.scalar};
  }
  const auto intended = [&] {
    const Term first = settled(left);
    return compute(op, is_unsigned(scalar), first, settled(right));
  };

  std::optional<Quirk> mistake = left.mistaken_for_int;
  if (!mistake && !is_shift(op))
    mistake = right.mistaken_for_int;
  if (mistake && !is_real(left.term.kind()) && !is_real(right.term.kind())) {
    const Term first = as_kind(left.term, Kind::Int);
    const Term result = compute(op, false, first, as_kind(right.term, Kind::Int));
    if (result.kind() == Kind::Bool) {
      context.hazard(*mistake, [&] { return result ^ intended(); });
      return {result, scalar};
    }
    context.hazard(*mistake, [&] { return settled({result, scalar}) != intended(); });
    return {result, scalar, mistake};
  }
  return op == BinaryOp::Subtract ? difference(context, intended(), scalar)
                                  : Number{intended(), scalar};
}

} // namespace brooksim::lowering
