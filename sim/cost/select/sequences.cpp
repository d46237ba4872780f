#include "sim/cost/select/sequences.h"

#include <limits>
#include <numbers>
#include <stdexcept>

namespace brooksim::cost {
namespace {

std::vector<Operand> joined(std::initializer_list<Double> doubles) {
  std::vector<Operand> words;
  for (const Double& one : doubles)
    words.insert(words.end(), one.begin(), one.end());
  return words;
}

float magnitude_at_zero(il::ZeroOp zero_op) {
  return zero_op == il::ZeroOp::Zero ? 0 : std::numeric_limits<float>::max();
}

} // namespace

using enum Opcode;

Operand Sequences::scaled(Operand x, float scale, bool clamp) const {
  if (scale != 1)
    x = (*this)(MulIeee, x, real(scale));
  return clamp ? builder_.apply(MovFloat, {x}, {.clamp = true}) : x;
}

Operand Sequences::compare(il::Relation relation, Operand a, Operand b, bool as_float) const {
  switch (relation) {
  case il::Relation::Eq: return (*this)(as_float ? SetE : MaskE, a, b);
  case il::Relation::Ne: return (*this)(as_float ? SetNe : MaskNe, a, b);
  case il::Relation::Gt: return (*this)(as_float ? SetGt : MaskGt, a, b);
  case il::Relation::Ge: return (*this)(as_float ? SetGe : MaskGe, a, b);
  case il::Relation::Lt: return compare(il::Relation::Gt, b, a, as_float);
  case il::Relation::Le: return compare(il::Relation::Ge, b, a, as_float);
  }
  throw std::logic_error("not a relation");
}

Operand Sequences::sign(Operand x) const {
  const Operand is_positive = (*this)(SetGt, x, real(0));
  return (*this)(Add, is_positive, negated((*this)(SetGt, real(0), x)));
}

Operand Sequences::with_pole(Opcode opcode, Operand x, il::ZeroOp zero_op) const {
  return builder_.apply(opcode, {x}, {.zero_op = zero_op});
}

Operand Sequences::natural_logarithm(Operand x, il::ZeroOp zero_op) const {
  const Operand result = (*this)(MulIeee, (*this)(Log, x), real(std::numbers::ln2_v<float>));
  return zero_op == il::ZeroOp::Infinity
             ? result
             : (*this)(CndE, x, real(0 - magnitude_at_zero(zero_op)), result);
}

Operand Sequences::divide(Operand a, Operand b, il::ZeroOp zero_op) const {
  const Operand quotient = (*this)(MulIeee, a, (*this)(Recip, b));
  if (zero_op == il::ZeroOp::Infinity)
    return quotient;
  const Operand magnitude = real(magnitude_at_zero(zero_op));
  return (*this)(CndE, b, (*this)(CndGt, negated(a), negated(magnitude), magnitude), quotient);
}

Operand Sequences::modulo(Operand a, Operand b) const {
  const Operand multiple = (*this)(MulIeee, b, (*this)(Trunc, divide(a, b)));
  return (*this)(CndE, b, a, (*this)(Add, a, negated(multiple)));
}

Operand Sequences::of_radians(Opcode opcode, Operand angle) const {
  constexpr float pi = std::numbers::pi_v<float>;
  constexpr Operand per_radian = real(0.5 / std::numbers::pi);
  constexpr Controls fused{.rounding = Rounding::Fused};
  const Operand turns =
      (*this)(Fract, builder_.apply(MulAddIeee, {angle, per_radian, real(0.5F)}, fused));
  const Operand radians = builder_.apply(MulAddIeee, {turns, real(2 * pi), real(-pi)}, fused);
  return (*this)(opcode, (*this)(MulIeee, radians, per_radian));
}

/// Assumed: a cubic, times a root or a reciprocal, and then the quadrant. Only the shape counts.
Operand Sequences::angle_of(Opcode opcode, Operand x) const {
  const Operand magnitude = (*this)(Mov, absolute(x));
  Operand cubic = real(3);
  for (const float coefficient : {5.0F, 6.0F, 7.0F})
    cubic = (*this)(MulAddIeee, cubic, magnitude, real(coefficient));
  const Operand root =
      (*this)(opcode == Atan ? Recip : Sqrt, (*this)(Add, negated(magnitude), real(1)));
  const Operand angle = (*this)(MulAddIeee, cubic, root, real(3));
  return (*this)(opcode, x, (*this)(CndGt, x, angle, negated(angle)));
}

/// Multiplies by an integer reciprocal, which one step of Newton's method has refined. The quotient
/// is then off by at most one.
Operand Sequences::divide_unsigned(Operand a, Operand b, Part part) const {
  const Sequences& emit = *this;
  if (b.is(Operand::Kind::Literal) && std::has_single_bit(b.number))
    return part == Part::Quotient ? emit(ShiftRightUint, a, integer(std::countr_zero(b.number)))
                                  : emit(And, a, integer(b.number - 1));
  const Operand rough = emit(RecipUint, b);
  const Operand low = emit(MulLow, rough, b), overshoots = emit(MulHighUint, rough, b);
  const Operand error =
      emit(MulHighUint, emit(CndEInt, overshoots, emit(SubInt, integer(0), low), low), rough);
  const Operand raised = emit(AddInt, rough, error);
  const Operand reciprocal = emit(CndEInt, overshoots, raised, emit(SubInt, rough, error));

  const Operand quotient = emit(MulHighUint, reciprocal, a);
  const Operand multiple = emit(MulLow, quotient, b), remainder = emit(SubInt, a, multiple);
  const Operand fits = emit(MaskGeUint, a, multiple);
  const Operand is_short = emit(And, fits, emit(MaskGeUint, remainder, b));
  const Operand trial = part == Part::Quotient ? quotient : remainder;
  const Operand step = part == Part::Quotient ? integer(1) : b;
  const Operand plus = emit(AddInt, trial, step), minus = emit(SubInt, trial, step);
  const auto [after_more, after_fewer] =
      part == Part::Quotient ? std::pair(plus, minus) : std::pair(minus, plus);
  const Operand result =
      emit(CndEInt, fits, after_fewer, emit(CndEInt, is_short, trial, after_more));
  return emit(CndEInt, b, integer(all_ones), result);
}

/// Results go to xy and zw by turns, so that the two halves of a `double2` can share a register.
Double Sequences::on_doubles(Opcode opcode, std::initializer_list<Double> operands) {
  const std::uint8_t low = doubles_made_ % 2 * 2, high = low + 1;
  const std::size_t before = builder_.size();
  const std::vector<Operand> words =
      builder_.compute({opcode, joined(operands)}, std::array{low, high});
  doubles_made_ += builder_.size() > before ? 1 : 0;
  return {words[0], words[1]};
}

Operand Sequences::from_doubles(Opcode opcode, std::initializer_list<Double> operands) const {
  return builder_.compute({opcode, joined(operands)}, std::array{any_channel})[0];
}

/// By a literal it is one multiplication. Otherwise assumed: a float's reciprocal, two steps of
/// Newton's method, the product, and a correction by its residue.
Double Sequences::divide(Double a, Double b) {
  if (b[0].is(Operand::Kind::Literal) && b[1].is(Operand::Kind::Literal))
    return on_doubles(Div64, {a, b});
  const Double one{integer(0), integer(0x3FF0'0000)}, minus_b{b[0], negated(b[1])};
  const Operand rough = (*this)(Recip, from_doubles(Narrow, {b}));
  Double reciprocal = on_doubles(Widen, {{rough, rough}});
  for (int step = 0; step < 2; ++step) {
    const Double error = on_doubles(MulAdd64, {minus_b, reciprocal, one});
    reciprocal = on_doubles(MulAdd64, {reciprocal, error, reciprocal});
  }
  const Double quotient = on_doubles(Mul64, {a, reciprocal});
  return on_doubles(Div64, {a, b, on_doubles(MulAdd64, {minus_b, quotient, a})});
}

} // namespace brooksim::cost
