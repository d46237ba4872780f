// The intrinsic library: the one definition of division and of each function that the chip only
// approximates. AMD does not publish the algorithms, so the polynomials are ours: interpolants at
// the Chebyshev nodes of the ranges named below. docs/arithmetic.md tables their errors.

#include "sim/model/builder.h"
#include "sim/model/passes.h"
#include "sim/model/walk.h"

#include <limits>
#include <map>
#include <numbers>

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

/// The chip has no divider.
Term divide(Term a, Term b) { return a * reciprocal(b); }

/// `a` where `prefer_a` holds or `b` is a NaN.
Term choose(Term prefer_a, Term a, Term b) {
  const Term ordered = apply(Op::Equal, b, b);
  return apply(Op::Canonicalize, select(prefer_a | ~ordered, a, b));
}

Term exp2(Term x) {
  // Adding 1.5 * 2^23 rounds x to a whole number, which lands in the low bits of the sum.
  constexpr double rounder = 0x1.8p23;
  const Term shifted = x + rounder;
  const Term fraction = x - (shifted - rounder); // in [-1/2, 1/2]
  const Term power = polynomial(fraction, {1, 0.693147182F, 0.240226507F, 0.0555035695F,
                                           0.00961808302F, 0.00133908633F, 0.000154531634F});
  const Term exponent = apply(Op::ToBits, shifted) << 23;
  const Term scaled = with_bits(apply(Op::ToBits, power) + exponent);
  const Term overflow = x + infinity; // or x, if it is a NaN
  const Term result = select(x < 128, scaled, overflow);
  const Term zero = x.like(0);
  return select(x < -126, zero, result);
}

Term log2(Term x) {
  // x is 2^exponent * (1 + f), with 1 + f in [sqrt(1/2), sqrt(2)).
  constexpr double sqrt_half_bits = 0x3F35'04F3;
  const Term bits = apply(Op::ToBits, x) - sqrt_half_bits;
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

/// An angle in turns, in [-1/2, 1/2), reduced in float as the open drivers do for this chip.
Term turns(Term radians) {
  const Term shifted = radians * (0.5 / pi) + 0.5;
  return shifted - apply(Op::Floor, shifted) - 0.5;
}

/// For `t` in [-1/4, 1/4]. The last coefficient is lowered so that no rounding gives more than 1.
Term sine_of_turns(Term t) {
  return t * polynomial(t * t, {6.28318548F, -41.3416824F, 81.602478F, -76.5811691F, 39.7518272F});
}

Term sin(Term x) {
  const Term t = turns(x);
  const Term mirrored = select(t < 0, t.like(-0.5), t.like(0.5)) - t;
  return sine_of_turns(select(apply(Op::Abs, t) > 0.25, mirrored, t));
}

Term cos(Term x) { return sine_of_turns(0.25 - apply(Op::Abs, turns(x))); }

/// Both inverse functions need an arcsine on [-1/2, 1/2] only: that of x itself, or else half the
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

Term definition(Op op, Term a, Term b) {
  switch (op) {
  case Op::Divide: return divide(a, b);
  case Op::Min: return choose(a < b, a, b);
  case Op::Max: return choose(a >= b, a, b);
  case Op::Fmod: return a - b * apply(Op::Truncate, divide(a, b));
  case Op::Rsqrt: return reciprocal(apply(Op::Sqrt, a));
  case Op::Exp: return exp2(divide(a, a.like(std::numbers::ln2)));
  case Op::Log: return log2(a) * std::numbers::ln2;
  case Op::Pow: return exp2(b * log2(a));
  case Op::Sin: return sin(a);
  case Op::Cos: return cos(a);
  case Op::Asin: return asin(a);
  default: return acos(a);
  }
}

Block expand(Builder& builder, Block block, std::map<Value, Value>& expansions) {
  return builder.block([&] {
    for (Stmt& stmt : block) {
      for_each_operand(stmt, [&](Value& value) {
        if (const auto expansion = expansions.find(value); expansion != expansions.end())
          value = expansion->second;
      });
      for_each_block(stmt,
                     [&](Block& inner) { inner = expand(builder, std::move(inner), expansions); });
      if (const auto* call = definition_in<Apply>(stmt); call && is_intrinsic(call->op)) {
        builder.location = stmt.location;
        expansions[std::get<Let>(stmt.node).result] =
            definition(call->op, builder.term(call->operands[0]), builder.term(call->operands[1]));
      } else {
        builder.append(std::move(stmt));
      }
    }
  });
}

} // namespace

Kernel expand_intrinsics(const Kernel& kernel) {
  Kernel result = kernel;
  Builder builder(result);
  std::map<Value, Value> expansions;
  result.body = expand(builder, std::move(result.body), expansions);
  return result;
}

} // namespace brooksim
