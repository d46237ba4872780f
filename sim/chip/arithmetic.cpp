// The intrinsic library: the one definition of division and of each function that the chip only
// approximates. AMD does not publish the algorithms, so the polynomials are ours: interpolants at
// the Chebyshev nodes of the ranges named below. docs/arithmetic.md tables their errors.

#include "sim/chip/arithmetic.h"
#include "sim/ir/primitives.h"
#include "sim/ir/walk.h"

#include <cmath>
#include <limits>
#include <map>
#include <numbers>
#include <stdexcept>

namespace brooksim {
namespace {

using namespace core;
using std::numbers::pi;

constexpr double infinity = std::numeric_limits<double>::infinity();

Term fused(Term a, Term b, Term c) { return a.builder->apply(Op::Fma, a, b, c); }

/// Canonical, so that later passes know that these bits need not be preserved.
Term with_bits(Term bits) { return apply(Op::Canonicalize, apply(Op::FromBits, bits)); }

/// By Horner's rule; the constant term comes first.
Term polynomial(Term x, std::initializer_list<float> coefficients) {
  auto coefficient = std::rbegin(coefficients);
  Term sum = x.like(*coefficient);
  while (++coefficient != std::rend(coefficients))
    sum = fused(sum, x, x.like(*coefficient));
  return sum;
}

Term reciprocal(Term x) { return apply(Op::Quotient, x.like(1), x); }

Term bits_of(Term number) { return apply(Op::NumberToBits, number); }

/// `a` where `prefer_a` holds or `b` is a NaN. Equal operands differ at most in the sign of a zero,
/// which `merge` decides from their bits. find_extremum() knows this form.
Term choose(Term prefer_a, Op merge, Term a, Term b) {
  const Term ordered = apply(Op::Equal, b, b);
  const Term unequal = select(prefer_a | ~ordered, a, b);
  const Term first = bits_of(a);
  const Term equal = apply(Op::FromBits, apply(merge, first, bits_of(b)));
  return apply(Op::Canonicalize, select(a == b, equal, unequal));
}

Term shift_right(Term bits, double count) {
  return apply(Op::ShiftRightUnsigned, bits, bits.like(count));
}

/// A float taken apart.
struct Fields {
  Term sign;        ///< All ones if it is set.
  Term exponent;    ///< With its bias.
  Term significand; ///< At the top of the word, with the leading one.
};

Fields fields_of(Term number) {
  const Term bits = bits_of(number);
  return {apply(Op::ShiftRightSigned, bits, bits.like(31)), shift_right(bits, 23) & 0xFF,
          (bits << 8) | 0x8000'0000};
}

/// A term of a sum, in units of 2^(exponent - 156): a significand below 2^30, with its sign. It is
/// moved from its own exponent to a `common` one, and its lowest bit is set if any bit was lost.
Term aligned(const Fields& term, Term common) {
  const Term distance = common - term.exponent;
  const Term farthest = distance.like(31);
  const Term count = select(distance < farthest, distance, farthest);
  const Term kept = apply(Op::ShiftRightUnsigned, term.significand, count);
  const Term sticky = kept | 1;
  const Term magnitude = select((kept << count) == term.significand, kept, sticky);
  return (magnitude ^ term.sign) - term.sign;
}

/// The leading 26 bits of the product of two normal numbers, and a sticky bit, as aligned() wants.
Fields cut_product(const Fields& a, const Fields& b) {
  const Term high = apply(Op::MultiplyHighUnsigned, a.significand, b.significand);
  const Term low = a.significand * b.significand;
  const Term sticky_bit = (shift_right(high, 31) << 4) + 16;
  const Term rest = (high & (sticky_bit - 1)) | low;
  const Term kept = high & -sticky_bit;
  const Term sticky = kept | sticky_bit;
  return {a.sign ^ b.sign, a.exponent + b.exponent - 126,
          shift_right(select(rest == 0, kept, sticky), 2)};
}

/// In integers, since the product may lie outside the range of a float. Whenever alignment loses
/// bits, the sum has 28 or more, so its conversion to float rounds as the true sum would.
Term multiply_add(Term a, Term b, Term c) {
  const Fields x = fields_of(a), y = fields_of(b);
  const Fields product = cut_product(x, y);
  Fields addend = fields_of(c);
  const Term zero = addend.exponent.like(0);
  const Term significand = shift_right(addend.significand, 2);
  addend.significand = select(addend.exponent == zero, zero, significand);

  const Term common = select(product.exponent < addend.exponent, addend.exponent, product.exponent);
  const Term first = aligned(product, common);
  const Term sum = first + aligned(addend, common);
  const Term rounded = bits_of(apply(Op::SignedToFloat, sum));
  const Term scale = common - 156;
  const Term exponent = (shift_right(rounded, 23) & 0xFF) + scale;
  const Term sign = rounded & 0x8000'0000;
  const Term scaled = rounded + (scale << 23);
  const Term overflow = sign | 0x7F80'0000;
  const Term large = select(exponent < 255, scaled, overflow);
  const Term has_digits = sum != zero;
  const Term finite = with_bits(select(has_digits & (exponent > zero), large, sign));

  // With a zero, an infinity or a NaN among the factors, the plain product is exact. Beside an
  // addend that is not finite, any finite number can stand for the product.
  const auto is_normal = [](const Fields& number) {
    const Term lowered = number.exponent - 1;
    return apply(Op::LessUnsigned, lowered, lowered.like(254));
  };
  const Term first_is_normal = is_normal(x);
  const Term both_normal = first_is_normal & is_normal(y);
  const Term special = select(both_normal, a, a * b) + c;
  return select(both_normal & (addend.exponent != 255), finite, special);
}

Term has_zero_factor(Term a, Term b) {
  const Term first = a == 0;
  return first | (b == 0);
}

Term multiply_legacy(Term a, Term b) {
  const Term product = a * b;
  const Term zero = a.like(0);
  return select(has_zero_factor(a, b), zero, product);
}

Term multiply_add_legacy(Term a, Term b, Term c) {
  const Term ordinary = multiply_add(a, b, c);
  const Term addend = c + 0;
  return select(has_zero_factor(a, b), addend, ordinary);
}

Term exp2(Term x) {
  // Adding 1.5 * 2^23 rounds x to a whole number, which lands in the low bits of the sum.
  constexpr double rounder = 0x1.8p23;
  const Term shifted = x + rounder;
  const Term fraction = x - (shifted - rounder); // in [-1/2, 1/2]
  const Term power = polynomial(fraction, {1, 0.693147182F, 0.240226507F, 0.0555035695F,
                                           0.00961808302F, 0.00133908633F, 0.000154531634F});
  const Term exponent = bits_of(shifted) << 23;
  const Term scaled = with_bits(bits_of(power) + exponent);
  const Term overflow = x + infinity; // or x, if it is a NaN
  const Term result = select(x < 128, scaled, overflow);
  const Term zero = x.like(0);
  return select(x < -126, zero, result);
}

Term log2(Term x) {
  // x is 2^exponent * (1 + f), with 1 + f in [sqrt(1/2), sqrt(2)).
  constexpr double sqrt_half_bits = 0x3F35'04F3;
  const Term bits = bits_of(x) - sqrt_half_bits;
  const Term exponent = apply(Op::SignedToFloat, apply(Op::ShiftRightSigned, bits, bits.like(23)));
  const Term f = with_bits((bits & 0x007F'FFFF) + sqrt_half_bits) - 1;
  const Term tail =
      polynomial(f, {-0.721347511F, 0.480898291F, -0.360685021F, 0.288556814F, -0.239871785F,
                     0.204932749F, -0.1893906F, 0.183549374F, -0.110707246F});
  const Term ordinary = fused(f, x.like(std::numbers::log2e), f * f * tail) + exponent;

  const Term positive = x > 0;
  const Term nan = x.like(-std::numeric_limits<double>::quiet_NaN());
  const Term not_positive = select(x == 0, x.like(-infinity), nan);
  return select(positive, select(x < infinity, ordinary, x.like(infinity)), not_positive);
}

/// An angle in turns, in [-1/2, 1/2], by the four instructions that AMD's compiler puts before SIN
/// and COS. The last two undo each other but for their rounding: the chip before took radians.
Term turns(Term radians) {
  const Term per_radian = radians.like(0.5 / pi);
  const Term shifted = fused(radians, per_radian, radians.like(0.5));
  const Term fraction = shifted - apply(Op::Floor, shifted);
  const Term full_turn = radians.like(2 * pi);
  return fused(fraction, full_turn, radians.like(-pi)) * per_radian;
}

/// For `t` in [-1/4, 1/4]. The last coefficient is lowered so that no rounding gives more than 1.
Term small_sine(Term t) {
  return t * polynomial(t * t, {6.28318548F, -41.3416824F, 81.602478F, -76.5811691F, 39.7518272F});
}

Term sin(Term x) { return sin_of_turns(turns(x)); }
Term cos(Term x) { return cos_of_turns(turns(x)); }

/// asin and acos need an arcsine on [-1/2, 1/2] only: that of x itself, or else half the
/// angle whose cosine is |x|.
struct Arcsine {
  Term is_of_x;
  Term angle;
};

Arcsine small_arcsine(Term x) {
  const Term magnitude = apply(Op::Abs, x);
  const Term small = magnitude <= 0.5;
  const Term square = select(small, x * x, (1 - magnitude) * 0.5);
  const Term sine = select(small, x, apply(Op::Sqrt, square));
  const Term tail = polynomial(
      square, {0.166666731F, 0.0749885514F, 0.0450013801F, 0.0265545417F, 0.0380850248F});
  return {small, sine + sine * (square * tail)};
}

Term asin(Term x) {
  const auto [is_of_x, angle] = small_arcsine(x);
  const Term magnitude = pi / 2 - (angle + angle);
  return select(is_of_x, angle, select(x < 0, -magnitude, magnitude));
}

Term acos(Term x) {
  const auto [is_of_x, angle] = small_arcsine(x);
  const Term twice = angle + angle;
  return select(is_of_x, pi / 2 - angle, select(x < 0, pi - twice, twice));
}

Term atan(Term x) {
  const Term is_steep = apply(Op::Abs, x) > 1;
  const Term t = select(is_steep, reciprocal(x), x); // in [-1, 1]
  const Term square = t * t;
  const Term tail =
      polynomial(square, {-0.333333224F, 0.199986815F, -0.142570451F, 0.108657591F, -0.0800968185F,
                          0.0489143208F, -0.0200267471F, 0.00386673887F});
  const Term angle = t * fused(square, tail, t.like(1));
  const Term up = x.like(pi / 2), down = x.like(-pi / 2);
  return select(is_steep, select(x < 0, down, up) - angle, angle);
}

/// Min or Max where one operand is a known number, as in most clamps. A NaN loses by failing the
/// comparison, and the bound's sign tells which of two zeros should win.
Term bounded(Op op, Term x, float bound) {
  const Term limit = x.like(bound);
  const Op comparison = std::signbit(bound) == (op == Op::Max) ? Op::LessEqual : Op::Less;
  const Term keeps = op == Op::Min ? apply(comparison, x, limit) : apply(comparison, limit, x);
  return apply(Op::Canonicalize, select(keeps, x, limit));
}

class Expander {
public:
  explicit Expander(Kernel& kernel) : builder_(kernel) {}

  Block expand(Block block) {
    return builder_.block([&] {
      for (Stmt& stmt : block)
        statement(stmt);
    });
  }

private:
  void statement(Stmt& stmt) {
    for_each_operand(stmt, [&](Value& value) {
      if (const auto expansion = expansions_.find(value); expansion != expansions_.end())
        value = expansion->second;
    });
    for_each_block(stmt, [&](Block& inner) { inner = expand(std::move(inner)); });
    if (const auto* literal = definition_in<Literal>(stmt))
      literals_[std::get<Let>(stmt.node).result] = literal->bits;
    if (const auto* call = definition_in<Apply>(stmt); call && is_intrinsic(call->op)) {
      builder_.location = stmt.location;
      expansions_[std::get<Let>(stmt.node).result] = expansion_of(*call);
    } else {
      builder_.append(std::move(stmt));
    }
  }

  Term expansion_of(const Apply& call) {
    const auto [a, b, c] = call.operands;
    if (call.op == Op::Min || call.op == Op::Max)
      for (const auto& [x, other] : {std::pair{a, b}, {b, a}})
        if (const std::optional<float> bound = number_in(other))
          return bounded(call.op, builder_.term(x), *bound);
    return definition_of(call.op, builder_.term(a), builder_.term(b), builder_.term(c));
  }

  /// Of a Float, if it is a literal and no NaN.
  std::optional<float> number_in(Value value) const {
    const auto literal = literals_.find(value);
    if (literal == literals_.end())
      return std::nullopt;
    const auto number = from_bits<float>(literal->second);
    return std::isnan(number) ? std::nullopt : std::optional(number);
  }

  Builder builder_;
  std::map<Value, Value> expansions_;
  std::map<Value, Bits> literals_;
};

} // namespace

Term sin_of_turns(Term t) {
  const Term mirrored = select(t < 0, t.like(-0.5), t.like(0.5)) - t;
  return small_sine(select(apply(Op::Abs, t) > 0.25, mirrored, t));
}

Term cos_of_turns(Term t) { return small_sine(0.25 - apply(Op::Abs, t)); }

std::optional<Term> compose(Op intrinsic, Term a, Term b, const Approximation& run) {
  const auto divide = [&](Term x, Term y) {
    return x * run(Op::Reciprocal, y);
  }; // There is no divider.
  if (intrinsic == Op::Divide)
    return divide(a, b);
  if (intrinsic == Op::Exp)
    return run(Op::Exp2, divide(a, a.like(std::numbers::ln2)));
  if (intrinsic == Op::Log)
    return run(Op::Log2, a) * std::numbers::ln2;
  if (intrinsic == Op::Pow)
    return run(Op::Exp2, b * run(Op::Log2, a));
  if (intrinsic == Op::Tan) {
    const Term sine = run(Op::Sin, a);
    return divide(sine, run(Op::Cos, a));
  }
  if (intrinsic != Op::Fmod)
    return std::nullopt;
  const Term remainder = a - b * apply(Op::Truncate, divide(a, b));
  return apply(Op::Canonicalize, select(b == 0, a, remainder));
}

Term definition_of(Op intrinsic, Term a, Term b, Term c) {
  switch (intrinsic) {
  case Op::Divide:
  case Op::Fmod:
  case Op::Exp:
  case Op::Log:
  case Op::Pow:
  case Op::Tan:
    return *compose(intrinsic, a, b, [](Op op, Term x) { return definition_of(op, x, x, x); });
  case Op::Reciprocal: return reciprocal(a);
  case Op::MultiplyAdd: return multiply_add(a, b, c);
  case Op::MultiplyLegacy: return multiply_legacy(a, b);
  case Op::MultiplyAddLegacy: return multiply_add_legacy(a, b, c);
  case Op::Min: return choose(a < b, Op::Or, a, b);
  case Op::Max: return choose(a > b, Op::And, a, b);
  case Op::Rsqrt: return reciprocal(apply(Op::Sqrt, a));
  case Op::Exp2: return exp2(a);
  case Op::Log2: return log2(a);
  case Op::Sin: return sin(a);
  case Op::Cos: return cos(a);
  case Op::Atan: return atan(a);
  case Op::Asin: return asin(a);
  case Op::Acos:
    return acos(a);
    // clang-format off
  case Op::Add: case Op::Subtract: case Op::Multiply: case Op::Negate: case Op::Quotient:
  case Op::Canonicalize: case Op::Abs: case Op::Floor: case Op::Truncate: case Op::Sqrt:
  case Op::Fma: case Op::DivideUnsigned: case Op::RemainderUnsigned: case Op::ShiftLeft:
  case Op::ShiftRightSigned: case Op::ShiftRightUnsigned: case Op::And: case Op::Or: case Op::Xor:
  case Op::Not: case Op::Equal: case Op::NotEqual: case Op::Less: case Op::LessEqual:
  case Op::LessUnsigned: case Op::Select: case Op::SignedToFloat: case Op::UnsignedToFloat:
  case Op::FloatToSigned: case Op::FloatToUnsigned: case Op::FloatToDouble: case Op::DoubleToFloat:
  case Op::ToBits: case Op::FromBits: case Op::HighWord: case Op::FromWords: case Op::NumberToBits:
  case Op::MultiplyHighSigned: case Op::MultiplyHighUnsigned: case Op::LowWord:
    // clang-format on
    break;
  }
  throw std::logic_error("a primitive has no expansion");
}

Kernel expand_intrinsics(Kernel kernel) {
  kernel.body = Expander(kernel).expand(std::move(kernel.body));
  return kernel;
}

} // namespace brooksim
