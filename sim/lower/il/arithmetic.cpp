#include "sim/lower/il/arithmetic.h"

#include "sim/lower/il/fold.h"

#include <limits>
#include <numbers>
#include <stdexcept>

namespace brooksim::il {
namespace {

constexpr double float_max = std::numeric_limits<float>::max();

// The fields of a double's high word.
constexpr std::uint32_t exponent_shift = 20, top_exponent = 0x7FF;
constexpr std::uint32_t exponent_field = top_exponent << exponent_shift;

Expr saturated(Expr x) { return clamped(x, x.like(0), x.like(1)); }
Expr sign_of(Expr x) { return select(x > 0, x.like(1), select(x < 0, x.like(-1), x.like(0))); }
Expr fraction_of(Expr x) { return x - apply(Op::Floor, x); }
Expr below(Expr a, Expr b) { return apply(Op::LessUnsigned, a, b); }

/// `result`, unless `x` is zero. Then `_zeroop` gives a magnitude, and `is_negative` its sign.
Expr unless_zero(Expr x, Expr result, ZeroOp zero_op, Expr is_negative) {
  if (zero_op == ZeroOp::Infinity) // which is what the arithmetic gives by itself
    return result;
  const double magnitude = zero_op == ZeroOp::Zero ? 0.0 : float_max;
  return select(x == 0, select(is_negative, x.like(-magnitude), x.like(magnitude)), result);
}

Expr exponent_of(Expr x) {
  return shift_right(apply(Op::HighWord, x), exponent_shift) & top_exponent;
}

Expr with_exponent(Expr x, Expr exponent) {
  return apply(Op::FromWords, apply(Op::LowWord, x),
               (apply(Op::HighWord, x) & ~exponent_field) | exponent << exponent_shift);
}

/// Adding 2^52 rounds to a whole number, and from there on every double is one.
Expr double_fraction(Expr x) {
  const Expr rounder = select(x < 0, x.like(-0x1p52), x.like(0x1p52));
  const Expr near = select((x > -0x1p52) & (x < 0x1p52), (x + rounder) - rounder, x);
  const Expr fraction = x - select(near > x, near - 1, near);
  return select(fraction >= 1, x.like(1 - 0x1p-53), fraction);
}

Expr frexp_place(Expr x, unsigned place) {
  const Expr exponent = exponent_of(x), zero = exponent.like(0);
  const Expr is_zero = exponent == 0, is_finite = exponent != top_exponent;
  if (place == 0)
    return zero;
  if (place == 1)
    return select(is_zero, zero, select(is_finite, exponent - 1022, zero.like(-1)));
  return select(is_zero, x.like(0),
                select(is_finite, with_exponent(x, zero.like(1022)),
                       x.emitter->literal(Kind::Double, core::double_nan)));
}

Expr scaled_by_power(Expr x, Expr power) {
  constexpr double enough = 2 * top_exponent;
  const Expr exponent = exponent_of(x);
  const Expr sum = exponent + select(power < -enough, power.like(-enough),
                                     select(power > enough, power.like(enough), power));
  const Expr scaled =
      select(sum <= 0, x * 0,
             select(sum >= top_exponent, x * std::numeric_limits<double>::infinity(),
                    with_exponent(x, sum)));
  return select((exponent == 0) | (exponent == top_exponent), apply(Op::Canonicalize, x), scaled);
}

/// One place of one instruction. Sources are fetched only as they are asked for.
class Computation {
public:
  Computation(const Instruction& instruction, unsigned place, const SourceWord& word)
      : controls_(instruction.controls), place_(place), word_(word) {}

  std::optional<Expr> of(Opcode opcode) const;

private:
  /// As an integer, a float, the float in place w, and a double.
  Expr i(unsigned source) const { return word_(source, place_); }
  Expr f(unsigned source) const { return f(source, place_); }
  Expr f(unsigned source, unsigned place) const { return float_operand(word_(source, place)); }
  Expr w(unsigned source) const { return f(source, 3); }
  Expr d(unsigned source) const { return double_operand(word_(source, 0), word_(source, 1)); }

  Expr product(Expr a, Expr b) const {
    return apply(controls_.ieee ? Op::Multiply : Op::MultiplyLegacy, a, b);
  }

  Expr dot_product(unsigned places) const {
    Expr sum = product(f(0, 0), f(1, 0));
    for (unsigned place = 1; place < places; ++place)
      sum = sum + product(f(0, place), f(1, place));
    return sum;
  }

  std::optional<Expr> cross_product() const {
    if (place_ == 3)
      return std::nullopt;
    const unsigned next = (place_ + 1) % 3, last = (place_ + 2) % 3;
    return f(0, next) * f(1, last) - f(0, last) * f(1, next);
  }

  /// For a function that has a pole at zero.
  Expr with_pole(Expr result, bool is_negative) const {
    return unless_zero(w(0), result, controls_.zero_op,
                       result.emitter->literal(Kind::Bool, is_negative ? 1 : 0));
  }

  const Controls& controls_;
  unsigned place_;
  const SourceWord& word_;
};

std::optional<Expr> Computation::of(Opcode opcode) const {
  using enum Opcode;
  using std::numbers::pi;
  switch (opcode) {
  case Mov: return i(0);
  case CmovLogical: return select(i(0) != 0, i(1), i(2));
  case Cmov: return i(1); // The caller decides whether it is written.
  case Cmp:
    return select(compare(controls_.relation, f(0), f(0).like(controls_.compared_with)), i(1),
                  i(2));

  case Add: return f(0) + f(1);
  case Sub: return f(0) - f(1);
  case Mul: return product(f(0), f(1));
  case Mad:
    return apply(controls_.ieee ? Op::MultiplyAdd : Op::MultiplyAddLegacy, f(0), f(1), f(2));
  case Div: return unless_zero(f(1), apply(Op::Divide, f(0), f(1)), controls_.zero_op, f(0) < 0);
  case Mod: return apply(Op::Fmod, f(0), f(1));
  case Abs: return apply(Op::Abs, f(0));
  case Sgn: return sign_of(f(0));
  case Min: return apply(Op::Min, f(0), f(1));
  case Max: return apply(Op::Max, f(0), f(1));
  case Clamp: return clamped(f(0), f(1), f(2));
  case Lrp: return f(1) * f(0) + f(2) * (1 - f(0));
  case Frc: return fraction_of(f(0));
  case Rnd: return apply(Op::Floor, f(0) + 0.5);
  case RoundNeginf: return apply(Op::Floor, f(0));
  case RoundPlusinf: return -apply(Op::Floor, -f(0));
  case RoundZ: return apply(Op::Truncate, f(0));
  case RoundNearest: return round_to_nearest(f(0));
  case PiReduce: return fraction_of(f(0) * (0.5 / pi) + 0.5) * (2 * pi) - pi;
  case SqrtVec: return apply(Op::Sqrt, f(0));
  case RsqVec: return apply(Op::Rsqrt, f(0));
  case ExpVec: return apply(Op::Exp2, f(0));
  case LogVec: return apply(Op::Log2, f(0));
  case SinVec: return apply(Op::Sin, f(0));
  case CosVec: return apply(Op::Cos, f(0));
  case TanVec: return apply(Op::Tan, f(0));
  case Eq: return f(0) == f(1);
  case Ne: return f(0) != f(1);
  case Lt: return f(0) < f(1);
  case Ge: return f(0) >= f(1);
  case Set: return select(compare(controls_.relation, f(0), f(1)), f(0).like(1), f(0).like(0));

  case Dp2: return dot_product(2);
  case Dp3: return dot_product(3);
  case Dp4: return dot_product(4);
  case Crs: return cross_product();

  case Rcp: return with_pole(apply(Op::Reciprocal, w(0)), false);
  case Rsq: return with_pole(apply(Op::Rsqrt, w(0)), false);
  case Log: return with_pole(apply(Op::Log2, w(0)), controls_.zero_op != ZeroOp::Zero);
  case Ln: return with_pole(apply(Op::Log, w(0)), controls_.zero_op != ZeroOp::Zero);
  case Sqrt: return apply(Op::Sqrt, w(0));
  case Exp: return apply(Op::Exp2, w(0));
  case Exn: return apply(Op::Exp, w(0));
  case Pow: return apply(Op::Pow, w(0), w(1));
  case Sin: return apply(Op::Sin, w(0));
  case Cos: return apply(Op::Cos, w(0));
  case Tan: return apply(Op::Tan, w(0));
  case Asin: return apply(Op::Asin, w(0));
  case Acos: return apply(Op::Acos, w(0));
  case Atan: return apply(Op::Atan, w(0));
  case SinCos: return place_ > 1 ? std::nullopt : of(place_ == 0 ? Cos : Sin);

  case IAdd: return i(0) + i(1);
  case INegate: return -i(0);
  case IMul: return i(0) * i(1);
  case IMad: return i(0) * i(1) + i(2);
  case IMulHigh: return apply(Op::MultiplyHighSigned, i(0), i(1));
  case UMulHigh: return apply(Op::MultiplyHighUnsigned, i(0), i(1));
  case UDiv: return apply(Op::DivideUnsigned, i(0), i(1));
  case UMod: return apply(Op::RemainderUnsigned, i(0), i(1));
  case IMin: return select(i(0) < i(1), i(0), i(1));
  case IMax: return select(i(0) < i(1), i(1), i(0));
  case UMin: return select(below(i(0), i(1)), i(0), i(1));
  case UMax: return select(below(i(0), i(1)), i(1), i(0));
  case IEq: return i(0) == i(1);
  case INe: return i(0) != i(1);
  case ILt: return i(0) < i(1);
  case IGe: return i(0) >= i(1);
  case ULt: return below(i(0), i(1));
  case UGe: return ~below(i(0), i(1));
  case And: return i(0) & i(1);
  case Or: return i(0) | i(1);
  case Xor: return i(0) ^ i(1);
  case Not: return ~i(0);
  case IShl: return i(0) << i(1);
  case IShr: return apply(Op::ShiftRightSigned, i(0), i(1));
  case UShr: return apply(Op::ShiftRightUnsigned, i(0), i(1));
  case FtoI: return apply(Op::FloatToSigned, f(0));
  case FtoU: return apply(Op::FloatToUnsigned, f(0));
  case ItoF: return apply(Op::SignedToFloat, i(0));
  case UtoF: return apply(Op::UnsignedToFloat, i(0));

  case DAdd: return d(0) + d(1);
  case DMul: return d(0) * d(1);
  case DDiv: return apply(Op::Quotient, d(0), d(1));
  case DMad: return d(0) * d(1) + d(2);
  case DEq: return d(0) == d(1);
  case DNe: return d(0) != d(1);
  case DLt: return d(0) < d(1);
  case DGe: return d(0) >= d(1);
  // The conversions keep the sign of a NaN, which arithmetic does not.
  case D2F: return apply(Op::DoubleToFloat, apply(Op::FromWords, word_(0, 0), word_(0, 1)));
  case F2D: return apply(Op::FloatToDouble, from_bits(word_(0, 0)));
  case DFrac: return double_fraction(d(0));
  case DFrexp: return frexp_place(d(0), place_);
  case DLdexp:
    return scaled_by_power(d(0), word_(1, 0));

    // clang-format off
  case Sample: case Load: case ResInfo: case UavRawLoad: case UavRawStore: case UavStructLoad:
  case UavStructStore: case LdsReadVec: case LdsWriteVec: case Fence: break;
    // clang-format on
  }
  throw std::logic_error("an access to memory is not arithmetic");
}

/// The modifiers that come before `_divcomp`.
Expr remapped(Expr word, const Modifiers& modifiers) {
  if (!modifiers.invert && !modifiers.bias && !modifiers.x2 && !modifiers.sign)
    return word;
  Expr x = from_bits(word);
  if (modifiers.invert)
    x = 1 - x;
  if (modifiers.bias)
    x = x - 0.5;
  if (modifiers.x2)
    x = x * 2;
  return to_bits(modifiers.sign ? sign_of(x) : x);
}

} // namespace

Expr modified(const Source& source, unsigned place, const WordAt& swizzled) {
  const Modifiers& modifiers = source.modifiers;
  Expr word = remapped(swizzled(place), modifiers);
  if (source.type == Type::Int)
    return modifiers.negate[place] ? -word : word;
  if (source.type == Type::Double && place % 2 == 0)
    return word;
  if (place < modifiers.divisor)
    word = to_bits(apply(Op::Divide, from_bits(word),
                         from_bits(remapped(swizzled(modifiers.divisor), modifiers))));
  if (modifiers.abs)
    word = word & ~sign_bit;
  if (modifiers.negate[place])
    word = word ^ sign_bit;
  return modifiers.clamp ? to_bits(saturated(float_operand(word))) : word;
}

std::optional<Expr> compute(const Instruction& instruction, unsigned place,
                            const SourceWord& word) {
  return Computation(instruction, place, word).of(instruction.opcode);
}

Expr result_word(Expr result, unsigned place, const Controls& controls) {
  if (result.kind() == Kind::Int && (controls.scale != 1 || controls.saturate))
    result = float_operand(result);
  if (controls.scale != 1)
    result = result * controls.scale;
  if (controls.saturate)
    result = saturated(result);
  switch (result.kind()) {
  case Kind::Bool:
    return select(result, result.emitter->integer(all_ones), result.emitter->integer(0));
  case Kind::Float: return to_bits(result);
  case Kind::Double: return apply(place % 2 == 0 ? Op::LowWord : Op::HighWord, result);
  case Kind::Int: break;
  }
  return result;
}

Expr compare(Relation relation, Expr a, Expr b) {
  switch (relation) {
  case Relation::Eq: return a == b;
  case Relation::Ne: return a != b;
  case Relation::Lt: return a < b;
  case Relation::Le: return a <= b;
  case Relation::Gt: return a > b;
  case Relation::Ge: break;
  }
  return a >= b;
}

/// Adding 2^23 rounds to a whole number, and from there on every float is one.
Expr round_to_nearest(Expr x) {
  const Expr magnitude = apply(Op::Abs, x);
  const Expr rounded = select(magnitude < 0x1p23, (magnitude + 0x1p23) - 0x1p23, magnitude);
  return select(to_bits(x) < 0, -rounded, rounded);
}

Expr clamped(Expr x, Expr least, Expr most) {
  return apply(Op::Min, apply(Op::Max, x, least), most);
}

} // namespace brooksim::il
