#include "sim/lower/il/fold.h"

#include "sim/ir/primitives.h"

#include <algorithm>
#include <span>

namespace brooksim::il {
namespace {

/// Arithmetic on reals is left alone, since its meaning depends on `--arith`.
bool is_same_under_any_arithmetic(Op op, Kind operand) {
  return !core::is_real(operand) || !core::is_real(core::result_kind(op, operand));
}

std::optional<Expr> fold_literals(Op op, std::span<const Expr> operands) {
  const Kind kind = operands.back().kind();
  std::array<core::Bits, 3> bits{};
  for (std::size_t i = 0; i < operands.size(); ++i) {
    if (!operands[i].literal())
      return std::nullopt;
    bits[i] = *operands[i].literal();
  }
  if (!is_same_under_any_arithmetic(op, kind))
    return std::nullopt;
  return operands[0].emitter->literal(core::result_kind(op, kind),
                                      core::evaluate(op, kind, bits[0], bits[1], bits[2]));
}

std::optional<Expr> fold_select(Expr condition, Expr a, Expr b) {
  if (condition.literal() || a.value == b.value)
    return condition.literal() == 0U ? b : a;
  if (a.kind() == Kind::Bool && a.literal() && b.literal())
    return a.literal() == 1U ? condition : ~condition;
  if (condition.is(Op::Not))
    return select(condition.operand(), b, a);
  return std::nullopt;
}

std::optional<Expr> fold_inverses(Op op, Expr a, Expr b) {
  if ((op == Op::ToBits && a.is(Op::FromBits)) || (op == Op::FromBits && a.is(Op::ToBits)) ||
      (op == Op::Not && a.is(Op::Not)))
    return a.operand();
  if (op == Op::Not && a.is(Op::LessEqual) && a.operand().kind() == Kind::Int)
    return a.operand(0) > a.operand(1);
  if (op == Op::Not && (a.is(Op::Equal) || a.is(Op::NotEqual)))
    return apply(a.is(Op::Equal) ? Op::NotEqual : Op::Equal, a.operand(0), a.operand(1));
  if ((op == Op::LowWord || op == Op::HighWord) && a.is(Op::FromWords))
    return a.operand(op == Op::LowWord ? 0 : 1);
  if (op == Op::FromWords && a.is(Op::LowWord) && b.is(Op::HighWord) &&
      a.operand().value == b.operand().value)
    return a.operand();
  return std::nullopt;
}

std::optional<Expr> fold_identities(Op op, Expr a, Expr b) {
  if (op == Op::Add && a.kind() == Kind::Int && b.is(Op::Negate)) // IL cannot subtract integers.
    return a - b.operand();
  if (core::arity(op) != 2 || core::is_real(a.kind()))
    return std::nullopt;
  const bool keeps_zero = op == Op::Add || op == Op::Or || op == Op::Xor;
  if ((keeps_zero && b.literal() == 0U) ||
      ((op == Op::Multiply || op == Op::DivideUnsigned) && b.literal() == 1U))
    return a;
  if (keeps_zero && a.literal() == 0U)
    return b;
  return std::nullopt;
}

/// A truth that is kept in a register: one of two literals.
bool is_flag(Expr x) {
  return x.is(Op::Select) && x.operand(1).literal() && x.operand(2).literal();
}

std::optional<Expr> fold_flags(Op op, Expr a, Expr b) {
  const unsigned count = core::arity(op);
  if (count == 3 || !is_same_under_any_arithmetic(op, a.kind()))
    return std::nullopt;
  if (is_flag(a) && (count == 1 || b.literal()))
    return select(a.operand(0), apply(op, a.operand(1), b), apply(op, a.operand(2), b));
  if (count == 2 && a.literal() && is_flag(b))
    return select(b.operand(0), apply(op, a, b.operand(1)), apply(op, a, b.operand(2)));
  if ((op != Op::And && op != Op::Or && op != Op::Xor) || !is_flag(a) || !is_flag(b))
    return std::nullopt;

  // Two flags that are each zero or the same literal.
  const auto arm_of_zero = [](Expr flag) { return flag.operand(1).literal() == 0U ? 1U : 2U; };
  const auto truth = [&](Expr flag) { return flag.operand(3 - arm_of_zero(flag)); };
  for (const Expr flag : {a, b})
    if (flag.operand(arm_of_zero(flag)).literal() != 0U || truth(flag).value != truth(a).value)
      return std::nullopt;
  return select(apply(op, a != 0, b != 0), truth(a), a.like(0));
}

/// A literal multiple of 1/2 that is small enough to add to a position without rounding.
std::optional<float> small_offset(Expr x) {
  if (!x.literal())
    return std::nullopt;
  const auto number = core::from_bits<float>(*x.literal());
  return std::abs(number) <= 0x1p16F && std::floor(2 * number) == 2 * number ? std::optional(number)
                                                                             : std::nullopt;
}

/// float(position) + offset, exactly.
struct ShiftedPosition {
  Expr unshifted;
  float offset;

  Expr by(float amount) const { return amount == 0 ? unshifted : unshifted + amount; }
};

std::optional<ShiftedPosition> as_shifted_position(Expr x) {
  const auto is_unshifted = [](Expr y) {
    return y.is(Op::SignedToFloat) && y.operand().is_position();
  };
  if (is_unshifted(x))
    return ShiftedPosition{x, 0};
  if (x.is(Op::Add) && is_unshifted(x.operand(0)))
    if (const std::optional<float> offset = small_offset(x.operand(1)))
      return ShiftedPosition{x.operand(0), *offset};
  return std::nullopt;
}

std::optional<Expr> fold_positions(Op op, Expr a, Expr b) {
  const std::optional<ShiftedPosition> position = as_shifted_position(a);
  if (!position)
    return std::nullopt;
  const float offset = position->offset, whole = std::floor(offset);
  if ((op == Op::Add && offset != 0) || op == Op::Subtract)
    if (const std::optional<float> more = small_offset(b))
      return position->by(op == Op::Add ? offset + *more : offset - *more);
  if (op == Op::MultiplyLegacy && small_offset(b) > 0.0F) // Neither is -0, infinite or a NaN.
    return a * b;
  if (op == Op::Floor)
    return position->by(whole);
  if ((op == Op::FloatToSigned && offset == whole) ||
      ((op == Op::FloatToSigned || op == Op::FloatToUnsigned) && offset >= 0))
    return position->unshifted.operand() + whole;
  return std::nullopt;
}

bool is_whole(Expr x, unsigned depth = 4) {
  if (const std::optional<float> number = small_offset(x))
    return std::floor(*number) == *number;
  if (x.is(Op::Add) || x.is(Op::Subtract) || x.is(Op::Multiply))
    return depth > 0 && is_whole(x.operand(0), depth - 1) && is_whole(x.operand(1), depth - 1);
  return x.is(Op::SignedToFloat) || x.is(Op::UnsignedToFloat) || x.is(Op::Floor);
}

bool has_literal(Expr word, Op op, std::uint32_t bits) {
  return word.is(op) && word.operand(1).literal() == bits;
}

} // namespace

std::optional<Expr> fold(Op op, Expr a, Expr b, Expr c) {
  if (op == Op::Select)
    return fold_select(a, b, c);
  const std::array operands{a, b, c};
  if (const auto literal = fold_literals(op, std::span(operands).first(core::arity(op))))
    return literal;
  for (const auto rule : {fold_inverses, fold_identities, fold_flags, fold_positions})
    if (const std::optional<Expr> simpler = rule(op, a, b))
      return simpler;
  return std::nullopt;
}

Expr float_operand(Expr word) {
  const auto unsigned_part = [](Expr x) {
    return has_literal(x, Op::And, ~sign_bit) ? apply(Op::Abs, from_bits(x.operand()))
                                              : from_bits(x);
  };
  return has_literal(word, Op::Xor, sign_bit) ? -unsigned_part(word.operand())
                                              : unsigned_part(word);
}

Expr double_operand(Expr low, Expr high) {
  return has_literal(high, Op::Xor, sign_bit) ? -apply(Op::FromWords, low, high.operand())
                                              : apply(Op::FromWords, low, high);
}

/// Where a sum or a conversion rounds, it is far outside any texture, and on the same side.
Expr texel_at(Expr coordinate) {
  if (coordinate.is(Op::Add) && small_offset(coordinate.operand(1)) == 0.5F &&
      is_whole(coordinate.operand(0)))
    coordinate = coordinate.operand(0);
  if (coordinate.is(Op::SignedToFloat))
    return coordinate.operand();
  if (const std::optional<float> number = small_offset(coordinate))
    return coordinate.emitter->integer(0).like(std::floor(*number));
  return apply(Op::FloatToSigned,
               coordinate.is(Op::Floor) ? coordinate : apply(Op::Floor, coordinate));
}

} // namespace brooksim::il
