// The operations of the core tree, and what each computes on an R700.
//
// Float and Double arithmetic is IEEE, to nearest even, and never fused. It is also *canonical*: a
// denormal operand counts as a zero of its sign; a result that is below the smallest normal number,
// after rounding with an unbounded exponent, becomes such a zero; and a NaN result has one bit
// pattern. Select and the bit casts are not arithmetic: they move bits untouched.
#pragma once

#include "base/numeric.h"

#include <cstdint>
#include <string_view>

namespace brooksim::core {

/// An Int is 32 bits and has no sign of its own: operations say how they read it.
enum class Kind : std::uint8_t { Bool, Int, Float, Double };

constexpr Kind kind_of(Scalar scalar) {
  return is_integer(scalar) ? Kind::Int : scalar == Scalar::Float ? Kind::Float : Kind::Double;
}

constexpr bool is_real(Kind kind) { return kind == Kind::Float || kind == Kind::Double; }

/// A value of any kind, in the low bits; the rest are zero.
using Bits = std::uint64_t;

inline constexpr std::uint32_t float_nan = 0xFFC0'0000;
inline constexpr std::uint64_t double_nan = 0xFFF8'0000'0000'0000;

enum class Op : std::uint8_t {
  // Int (wrapping), Float or Double.
  Add,
  Subtract,
  Multiply,
  Negate,
  // Float or Double.
  Quotient,     ///< Correctly rounded division.
  Canonicalize, ///< The operand, as arithmetic would return it.
  // Float.
  Abs,
  Floor,
  Truncate,
  Sqrt, ///< Correctly rounded.
  Fma,  ///< Rounded once. Only the intrinsic library uses it, and never near underflow.
  // Int.
  MultiplyHighSigned, ///< The upper half of the 64-bit product.
  MultiplyHighUnsigned,
  DivideUnsigned,    ///< By zero, all ones.
  RemainderUnsigned, ///< By zero, all ones.
  ShiftLeft,         ///< Shifts use the low five bits of the count.
  ShiftRightSigned,
  ShiftRightUnsigned,
  // Int or Bool.
  And,
  Or,
  Xor,
  Not,
  // Int (signed), Float or Double, giving Bool. With a NaN only NotEqual holds.
  Equal,
  NotEqual,
  Less,
  LessEqual,
  LessUnsigned, ///< Int only.
  Select,       ///< (Bool, if true, if false), of any kind.
  // Conversions. Those to an integer truncate and saturate, and take NaN to 0.
  SignedToFloat,
  UnsignedToFloat,
  FloatToSigned,
  FloatToUnsigned,
  FloatToDouble, ///< A NaN keeps its sign and payload.
  DoubleToFloat, ///< A NaN keeps its sign, and becomes quiet with no payload.
  // Bit casts.
  ToBits,    ///< Float to Int.
  FromBits,  ///< Int to Float.
  LowWord,   ///< Double to Int.
  HighWord,  ///< Double to Int: the half with the sign.
  FromWords, ///< Two Ints, the low one first, to Double.
  /// ToBits, for a user that discards the result of a NaN, and keeps only the sign of a zero or a
  /// denormal. It is cheaper, since its operand need not have been made canonical.
  NumberToBits,
  // Intrinsics, all on Float. expand_intrinsics() replaces them with the primitives above; an
  // engine that runs another arithmetic gives them their mathematical meaning instead.
  Divide,
  Reciprocal,
  MultiplyAdd,       ///< The product is cut to 26 bits and a sticky bit; then one rounding.
  MultiplyLegacy,    ///< Direct3D 9's: a zero times anything, even a NaN, is +0.
  MultiplyAddLegacy, ///< MultiplyAdd, with that product of a zero.
  Min,               ///< With one NaN, the other operand. -0 is below +0.
  Max,
  Fmod, ///< By zero, the dividend.
  Rsqrt,
  Exp,
  Exp2,
  Log,
  Log2,
  Pow,
  Sin,
  Cos,
  Tan,
  Asin,
  Acos,
  Atan,
};

constexpr bool is_intrinsic(Op op) { return op >= Op::Divide; }

unsigned arity(Op op);
std::string_view name(Op op);

/// Whether the operands may be of this kind. All have the same, but for the condition of a Select.
bool accepts(Op op, Kind operand);

/// The kind of the result, given the kind of the last operand.
Kind result_kind(Op op, Kind operand);

/// The definition of each primitive. `kind` is the last operand's; unused operands are ignored.
Bits evaluate(Op op, Kind kind, Bits a, Bits b = 0, Bits c = 0);

} // namespace brooksim::core
