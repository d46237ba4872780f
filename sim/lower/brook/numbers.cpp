#include "sim/lower/brook/numbers.h"

#include <fmt/format.h>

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

bool is_small(Scalar scalar) { return scalar < Scalar::Int; }

/// See Number on small types. AMD's compiler goes further, and treats a difference of uints alike.
Number difference(const Emitter& emitter, Term term, Scalar scalar) {
  if (scalar == Scalar::UInt && emitter.profile.has(Quirk::SignedDifference))
    return {term, scalar, Quirk::SignedDifference};
  return {term, is_unsigned(scalar) && is_small(scalar) ? Scalar::Int : scalar};
}

Term to_float(Emitter& emitter, const Number& number) {
  const Term term = settled(number);
  if (term.kind() != Kind::Int)
    return term.kind() == Kind::Double ? apply(Op::DoubleToFloat, term) : term;
  if (number.mistaken_for_int)
    emitter.hazard(*number.mistaken_for_int, [&] { return term < 0; });
  const bool as_unsigned = is_unsigned(number.scalar) && !number.mistaken_for_int;
  return apply(as_unsigned ? Op::UnsignedToFloat : Op::SignedToFloat, term);
}

/// An ordinary number is negated as such, so that exact arithmetic keeps its precision.
Term flip_sign(Emitter& emitter, Term x) {
  const Term negated = -x;
  const Term flipped = apply(Op::ToBits, x) ^ 0x8000'0000;
  const Term is_ordinary = apply(Op::Abs, x) > 0;
  emitter.hazard(Quirk::RawNegation, [&] { return flipped != apply(Op::ToBits, negated); });
  return select(is_ordinary, negated, apply(Op::FromBits, flipped));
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

void append_hazard(Emitter& emitter, core::HazardInfo info,
                   const std::function<Term()>& condition) {
  core::Builder& builder = emitter.builder;
  const Term holds = condition ? condition() : builder.literal(Kind::Bool, 1);
  builder.hazard(std::move(info), emitter.chosen ? *emitter.chosen & holds : holds);
}

} // namespace

void Emitter::hazard(Quirk quirk, const std::function<Term()>& condition) {
  if (!variant.mark_hazards)
    return;
  const QuirkInfo& bug = describe(quirk);
  append_hazard(*this,
                {core::HazardInfo::Cause::CompilerBug, std::string(bug.name),
                 std::string(bug.effect), std::string(bug.remedy)},
                condition);
}

void Emitter::cut_to_float(const std::function<Term()>& condition) {
  if (variant.mark_hazards && declares_doubles)
    append_hazard(*this,
                  {core::HazardInfo::Cause::LostPrecision, "double-to-float",
                   "a double is silently cut to float here, and keeps only 24 bits",
                   "the card has only + - * / for doubles: intrinsics and conversions to or from "
                   "integers go through float. Cast to float to say that this is meant"},
                  condition);
}

void Emitter::differs(const Difference& difference, const std::function<Term()>& condition) {
  if (variant.mark_hazards)
    append_hazard(*this,
                  {core::HazardInfo::Cause::OtherDialect, std::string(difference.name),
                   std::string(difference.effect), std::string(difference::remedy)},
                  condition);
}

void Emitter::clamped(core::Memory array, const std::function<Term()>& condition) {
  if (!variant.mark_hazards)
    return;
  const std::string& name = builder.kernel().memories[index(array)].name;
  append_hazard(*this,
                {core::HazardInfo::Cause::Clamping, "clamped " + name,
                 fmt::format("the read clamps to the edge of '{}' on z or w", name),
                 "if that is not meant, check the index: a[w][z][y][x] is a[float4(x, y, z, w)]"},
                condition);
}

Term product(Emitter& emitter, Term a, Term b) {
  if (a.kind() != Kind::Float || !emitter.profile.has(Quirk::ZeroProduct))
    return a * b;
  const Term legacy = apply(Op::MultiplyLegacy, a, b);
  emitter.hazard(Quirk::ZeroProduct, [&] {
    const Term is_zero = legacy == 0;
    return is_zero & (a * b != 0);
  });
  return legacy;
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

Scalar promoted(Scalar a, Scalar b) { return is_small(a) && b == Scalar::Int ? b : a; }

Number convert(Emitter& emitter, const Number& number, Scalar to, bool implicit) {
  const Scalar from = number.scalar;
  if (implicit)
    to = promoted(to, from);
  if (number.term.kind() == Kind::Bool)
    return {number.term, to};
  if (is_integer(to) && number.term.kind() == Kind::Int) {
    const bool mixed = implicit && to == Scalar::UInt && from == Scalar::Int &&
                       emitter.profile.has(Quirk::MixedSignedness);
    if (mixed)
      return {number.term, to, Quirk::MixedSignedness};
    return {number.term, to, implicit && from == to ? number.mistaken_for_int : std::nullopt};
  }
  if (from == to)
    return implicit ? number : Number{settled(number), to};
  if (implicit && from == Scalar::Int && to == Scalar::Float &&
      emitter.profile.has(Quirk::IntegerIndexOf))
    return {number.term, to}; // it may yet meet an indexof, and so never be converted

  // There is no instruction between integers and doubles: they go through float.
  const Term single = to_float(emitter, number);
  if (to == Scalar::Float)
    return {single, to};
  if (to == Scalar::Double) {
    if (is_integer(from))
      emitter.cut_to_float([&] { return to_integer(single, from) != number.term; });
    return {apply(Op::FloatToDouble, single), to};
  }
  if (from == Scalar::Double)
    emitter.cut_to_float([&] { return truncates_differently(number.term, single); });
  return {to_integer(single, to), to};
}

Number unary(Emitter& emitter, typed::UnaryOp op, const Number& operand) {
  if (op == typed::UnaryOp::LogicalNot)
    return {~truth(operand), operand.scalar};
  if (operand.mistaken_for_int)
    return {op == typed::UnaryOp::Negate ? -operand.term : ~operand.term, operand.scalar,
            operand.mistaken_for_int};
  const Term term = settled(operand);
  if (op == typed::UnaryOp::Complement)
    return {~term, operand.scalar};
  if (operand.scalar == Scalar::Double && emitter.profile.has(Quirk::DoubleNegation)) {
    emitter.hazard(Quirk::DoubleNegation,
                   [&] { return (term == 0) & (apply(Op::Quotient, term.like(1), term) > 0); });
    return {0 - term, operand.scalar};
  }
  if (term.kind() == Kind::Float && emitter.profile.has(Quirk::RawNegation))
    return {flip_sign(emitter, term), operand.scalar};
  return difference(emitter, -term, operand.scalar);
}

Number binary(Emitter& emitter, BinaryOp op, const Number& left, const Number& right) {
  const Scalar scalar = is_shift(op) ? left.scalar : promoted(left.scalar, right.scalar);
  if (op == BinaryOp::LogicalAnd || op == BinaryOp::LogicalOr) {
    const Term first = truth(left);
    return {compute(op, false, first, truth(right)), left.scalar};
  }
  // An indexof that is taken for an int is still a float, though the other operand is not.
  const bool has_float = left.scalar == Scalar::Float || right.scalar == Scalar::Float;
  const auto as_meant = [&](const Number& number) {
    return settled({number.term, has_float ? Scalar::Float : number.scalar});
  };
  const auto intended = [&] {
    const Term first = as_meant(left);
    return op == BinaryOp::Multiply ? product(emitter, first, as_meant(right))
                                    : compute(op, is_unsigned(scalar), first, as_meant(right));
  };

  std::optional<Quirk> mistake = left.mistaken_for_int;
  if (!mistake && !is_shift(op))
    mistake = right.mistaken_for_int;
  if (mistake && !is_real(left.term.kind()) && !is_real(right.term.kind())) {
    const Term first = as_kind(left.term, Kind::Int);
    const Term result = compute(op, false, first, as_kind(right.term, Kind::Int));
    if (result.kind() == Kind::Bool) {
      emitter.hazard(*mistake, [&] { return result ^ intended(); });
      return {result, scalar};
    }
    emitter.hazard(*mistake, [&] { return as_meant({result, scalar}) != intended(); });
    return {result, scalar, mistake};
  }
  return op == BinaryOp::Subtract ? difference(emitter, intended(), scalar)
                                  : Number{intended(), scalar};
}

/// To AMD's compiler the result is unsigned if either arm is a uint, and else of the first arm's
/// type.
Number choose(const Emitter& emitter, Term holds, const Number& first, const Number& second) {
  const Term if_true = settled(first);
  const Term term = select(holds, if_true, settled(second));
  const bool first_decides = emitter.profile.has(Quirk::SignedDifference);
  const bool is_signed = first.scalar == Scalar::UInt && second.mistaken_for_int;
  return {term, first_decides ? first.scalar : promoted(first.scalar, second.scalar),
          is_signed ? first.mistaken_for_int : std::nullopt};
}

} // namespace brooksim::lowering
