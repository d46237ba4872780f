// The primitives of op.h, computed on the host. They are inline so that an interpreter which passes
// a constant operation and kind gets just that operation. Results do not depend on whether the host
// flushes denormals.
#pragma once

#include "sim/ir/op.h"

#include <bit>
#include <cmath>
#include <limits>
#include <stdexcept>
#include <type_traits>

namespace brooksim::core {

template <class Real>
using WordOf = std::conditional_t<sizeof(Real) == 4, std::uint32_t, Bits>;

inline Bits to_bits(float value) { return std::bit_cast<std::uint32_t>(value); }
inline Bits to_bits(double value) { return std::bit_cast<Bits>(value); }

template <class Real>
Real from_bits(Bits bits) {
  return std::bit_cast<Real>(static_cast<WordOf<Real>>(bits));
}

/// A number as arithmetic reads it: a denormal is a zero of the same sign.
template <class Real>
Real flushed(Real value) {
  return std::abs(value) < std::numeric_limits<Real>::min() ? std::copysign(Real{0}, value) : value;
}

/// A number as arithmetic returns it.
template <class Real>
Bits canonical(Real value) {
  if (std::isnan(value))
    return sizeof(Real) == 4 ? float_nan : double_nan;
  return to_bits(flushed(value));
}

namespace detail {

/// The result of `operation(1)`. Gradual underflow can round up to the smallest normal number where
/// an unbounded exponent would not; `operation(4)`, the same scaled by four, tells which it was.
template <class Real, class Operation>
Bits without_underflow(Operation operation) {
  constexpr Real smallest = std::numeric_limits<Real>::min();
  const Real result = operation(Real{1});
  if (std::abs(result) == smallest && std::abs(operation(Real{4})) < 4 * smallest) [[unlikely]]
    return to_bits(std::copysign(Real{0}, result));
  return canonical(result);
}

template <class Integer, class Real>
Bits saturated(Real value) {
  using Limits = std::numeric_limits<Integer>;
  const Integer result = std::isnan(value)                           ? 0
                         : value <= static_cast<Real>(Limits::min()) ? Limits::min()
                         : value >= static_cast<Real>(Limits::max()) ? Limits::max()
                                                                     : static_cast<Integer>(value);
  return static_cast<std::uint32_t>(result);
}

inline Bits widened_nan(Bits nan) {
  return (nan >> 31) << 63 | Bits{0x7FF} << 52 | (nan & 0x007F'FFFF) << 29;
}

inline Bits narrowed_nan(Bits nan) { return (nan >> 63) << 31 | 0x7FC0'0000; }

template <class Real>
[[gnu::always_inline]] inline Real operand(Bits bits) {
  return flushed(from_bits<Real>(bits));
}

/// Operands of the kind Bool or Int are `i` and `j`. Otherwise they are `x` and `y`, of type Real.
template <class Real, bool on_reals>
[[gnu::always_inline]] inline Bits primitive(Op op, Bits a, Bits b, Bits c) {
  const Real x = operand<Real>(a), y = operand<Real>(b);
  const auto i = static_cast<std::uint32_t>(a), j = static_cast<std::uint32_t>(b);
  const auto signed_i = static_cast<std::int32_t>(i), signed_j = static_cast<std::int32_t>(j);
  switch (op) {
  case Op::Add: return on_reals ? canonical(x + y) : i + j;
  case Op::Subtract: return on_reals ? canonical(x - y) : i - j;
  case Op::Multiply:
    return on_reals ? without_underflow<Real>([=](Real scale) { return scale * x * y; })
                    : Bits{i * j};
  case Op::Negate: return on_reals ? canonical(-x) : 0 - i;
  case Op::Quotient: return without_underflow<Real>([=](Real scale) { return scale * x / y; });
  case Op::Canonicalize: return canonical(x);
  case Op::Abs: return canonical(std::abs(x));
  case Op::Floor: return canonical(std::floor(x));
  case Op::Truncate: return canonical(std::trunc(x));
  case Op::Sqrt: return canonical(std::sqrt(x));
  case Op::Fma: return canonical(std::fma(x, y, operand<Real>(c)));
  case Op::MultiplyHighSigned: return static_cast<Bits>(std::int64_t{signed_i} * signed_j) >> 32;
  case Op::MultiplyHighUnsigned: return Bits{i} * j >> 32;
  case Op::DivideUnsigned: return j == 0 ? ~0U : i / j;
  case Op::RemainderUnsigned: return j == 0 ? ~0U : i % j;
  case Op::ShiftLeft: return i << (j & 31);
  case Op::ShiftRightSigned: return static_cast<std::uint32_t>(signed_i >> (j & 31));
  case Op::ShiftRightUnsigned: return i >> (j & 31);
  case Op::And: return i & j;
  case Op::Or: return i | j;
  case Op::Xor: return i ^ j;
  case Op::Not: return ~i;
  case Op::Equal: return on_reals ? x == y : i == j;
  case Op::NotEqual: return on_reals ? x != y : i != j;
  case Op::Less: return on_reals ? x < y : signed_i < signed_j;
  case Op::LessEqual: return on_reals ? x <= y : signed_i <= signed_j;
  case Op::LessUnsigned: return i < j;
  case Op::Select: return a != 0 ? b : c;
  case Op::SignedToFloat: return to_bits(static_cast<float>(signed_i));
  case Op::UnsignedToFloat: return to_bits(static_cast<float>(i));
  case Op::FloatToSigned: return saturated<std::int32_t>(x);
  case Op::FloatToUnsigned: return saturated<std::uint32_t>(x);
  case Op::FloatToDouble: return std::isnan(x) ? widened_nan(a) : to_bits(static_cast<double>(x));
  case Op::DoubleToFloat:
    if (std::isnan(x))
      return narrowed_nan(a);
    return without_underflow<float>([=](float scale) { return static_cast<float>(scale * x); });
  case Op::ToBits:
  case Op::NumberToBits:
  case Op::FromBits: return a;
  case Op::LowWord: return i;
  case Op::HighWord: return a >> 32;
  case Op::FromWords:
    return b << 32 | a;
    // clang-format off
  case Op::Divide: case Op::Reciprocal: case Op::MultiplyAdd: case Op::MultiplyLegacy:
  case Op::MultiplyAddLegacy: case Op::Min: case Op::Max: case Op::Fmod: case Op::Rsqrt:
  case Op::Exp: case Op::Exp2: case Op::Log: case Op::Log2: case Op::Pow: case Op::Sin:
  case Op::Cos: case Op::Tan: case Op::Asin: case Op::Acos: case Op::Atan:
    // clang-format on
    break;
  }
  throw std::logic_error("an intrinsic is not a primitive");
}

} // namespace detail

/// As evaluate().
[[gnu::always_inline]] inline Bits primitive(Op op, Kind kind, Bits a, Bits b = 0, Bits c = 0) {
  switch (kind) {
  case Kind::Bool: return detail::primitive<float, false>(op, a, b, c) & 1U;
  case Kind::Int: return detail::primitive<float, false>(op, a, b, c);
  case Kind::Float: return detail::primitive<float, true>(op, a, b, c);
  case Kind::Double: break;
  }
  return detail::primitive<double, true>(op, a, b, c);
}

} // namespace brooksim::core
