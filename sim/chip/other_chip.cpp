#include "sim/chip/other_chip.h"

namespace brooksim {
namespace {

using namespace core;

constexpr std::uint32_t sign_bit = 0x8000'0000, fraction_bits = 0x007F'FFFF;

// Each is AMD's bound less our model's own worst error, so that the two together keep within it.
constexpr std::uint32_t exponential_ulps = 3; ///< 21 bits are 4 ULP.
constexpr double sine_error = 0.00077;        ///< 0.0008
constexpr double arcsine_error = 0.00199;     ///< 0.002
/// AMD gives no bound for the reciprocal and the roots, so they move as little as they can.
constexpr std::uint32_t root_ulps = 1;

/// The last step of MurmurHash3, in which each bit reaches all others.
template <class Word, class Shift>
Word scrambled(Word x, const Shift& shift_right) {
  x = (x ^ shift_right(x, 16)) * 0x85EB'CA6BU;
  x = (x ^ shift_right(x, 13)) * 0xC2B2'AE35U;
  return x ^ shift_right(x, 16);
}

std::uint32_t salt(std::uint32_t seed, std::size_t purpose) {
  return scrambled<std::uint32_t>(seed * 0x9E37'79B9U + purpose,
                                  [](std::uint32_t x, int n) { return x >> n; });
}

Term shifted_right(Term x, int count) { return apply(Op::ShiftRightUnsigned, x, x.like(count)); }
Term is_below(Term x, double bound) { return apply(Op::LessUnsigned, x, x.like(bound)); }
Term canonical_bits(Term x) { return apply(Op::ToBits, apply(Op::Canonicalize, x)); }

/// The low 32 bits of the whole part. Floats from 2^31 on are multiples of 256.
Term low_bits(Term x) {
  const Term bits = canonical_bits(x);
  const Term count = (shifted_right(bits, 23) & 0xFF) - 150;
  const Term shifted = ((bits & fraction_bits) | (fraction_bits + 1)) << count;
  const Term magnitude = select(is_below(count, 32), shifted, bits.like(0));
  const Term large = select(bits < 0, -magnitude, magnitude);
  const Term small = apply(Op::FloatToSigned, x);
  return select(apply(Op::Abs, x) < 0x1p31, small, large);
}

} // namespace

bool OtherChip::departs(Choice choice) const {
  return seed_ == 1 || salt(~seed_, index(choice)) % 2 != 0;
}

bool OtherChip::approximates(Op op) {
  using enum Op;
  return op == Reciprocal || op == Sqrt || op == Rsqrt || op == Exp2 || op == Log2 || op == Sin ||
         op == Cos || op == Asin || op == Acos;
}

Term OtherChip::draw(Op op, Term key, std::uint32_t most) const {
  const Term word = scrambled(key ^ salt(seed_, index(op)), shifted_right);
  return apply(Op::MultiplyHighUnsigned, word, word.like(2 * most + 1)) - most;
}

Term OtherChip::approximate(Op op, Term x) const {
  const Term usual = apply(op, x), operand = canonical_bits(x);
  if (op == Op::Sin || op == Op::Cos || op == Op::Asin || op == Op::Acos) {
    constexpr std::uint32_t steps = 1 << 20;
    const bool is_sine = op == Op::Sin || op == Op::Cos;
    const Term error = apply(Op::SignedToFloat, draw(op, operand, steps));
    const Term moved = usual + error * ((is_sine ? sine_error : arcsine_error) / steps);
    const Term is_exact = x == (op == Op::Acos ? 1 : 0);
    return select(is_sine ? is_exact | (apply(Op::Abs, moved) > 1) : is_exact, usual, moved);
  }

  // The hardware treats an exponent apart from its fraction, so powers of two are exact, and
  // scaling an operand by 2 (by 4, for a root) leaves the error as it is.
  const Term fraction = operand & fraction_bits;
  const Term key = op == Op::Reciprocal                ? fraction
                   : op == Op::Sqrt || op == Op::Rsqrt ? operand & (2 * fraction_bits + 1)
                                                       : operand;
  const Term is_exact = op == Op::Exp2 ? apply(Op::Floor, x) == x : fraction == 0;
  const Term bits = apply(Op::ToBits, usual);
  // Zeros, infinities, NaNs, and their neighbours, stay.
  const Term is_ordinary = is_below((bits & ~sign_bit) - 0x0100'0000, 0x7E00'0000);
  const Term step = draw(op, key, op == Op::Exp2 || op == Op::Log2 ? exponential_ulps : root_ulps);
  const Term moved = bits + step;
  return apply(Op::Canonicalize, apply(Op::FromBits, select(is_ordinary & ~is_exact, moved, bits)));
}

std::optional<OtherChip::Choice> OtherChip::choice_in(Op op) {
  using enum Op;
  if (op == FloatToSigned || op == FloatToUnsigned)
    return Choice::OutOfRange;
  if (op == ShiftLeft || op == ShiftRightSigned || op == ShiftRightUnsigned)
    return Choice::LongShift;
  if (op == DivideUnsigned || op == RemainderUnsigned)
    return Choice::DivisionByZero;
  return op == MultiplyLegacy ? std::optional(Choice::ZeroProductSign) : std::nullopt;
}

Term OtherChip::otherwise(Op op, Term a, Term b) {
  const Choice choice = *choice_in(op);
  if (choice == Choice::OutOfRange)
    return low_bits(a);
  const Term usual = apply(op, a, b);
  if (choice == Choice::LongShift) {
    const Term emptied = op == Op::ShiftRightSigned ? apply(op, a, a.like(31)) : a.like(0);
    return select(is_below(b, 32), usual, emptied);
  }
  if (choice == Choice::DivisionByZero) {
    const Term instead = op == Op::DivideUnsigned ? a.like(0) : a;
    return select(b == 0, instead, usual);
  }
  const Term first = canonical_bits(a);
  const Term zero = apply(Op::FromBits, (first ^ canonical_bits(b)) & sign_bit);
  return select(usual == 0, zero, usual);
}

Term OtherChip::with_other_nan(Term result) {
  const Term nan = result.builder->define(Kind::Float, Literal{0x7FFF'FFFF});
  return select(result != result, nan,
                result); // NOLINT(misc-redundant-expression): the test for a NaN
}

Term OtherChip::saturated(Term value, Scalar scalar) {
  const double count = 1U << (8 * size_of(scalar));
  const Term least = value.like(is_unsigned(scalar) ? 0 : -count / 2);
  const Term greatest = value.like((is_unsigned(scalar) ? count : count / 2) - 1);
  const Term capped = select(value > greatest, greatest, value);
  return select(value < least, least, capped);
}

} // namespace brooksim
