// The primitives of op.h, computed on the host. They are inline so that an interpreter which passes
// a constant operation and kind gets just that operation. Results do not depend on whether the host
// flushes denormals.
#pragma once

#include "sim/model/op.h"

#include <bit>
#include <cmath>
#include <limits>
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

template <class Real>
[[gnu::always_inline]] inline Bits real_primitive(Op op, Bits first, Bits second, Bits third) {
  const Real a = flushed(from_bits<Real>(first));
  const Real b = flushed(from_bits<Real>(second));
  switch (op) {
  case Op::Add: return canonical(a + b);
  case Op::Subtract: return canonical(a - b);
  case Op::Multiply: return without_underflow<Real>([=](Real scale) { return scale * a * b; });
  case Op::Quotient: return without_underflow<Real>([=](Real scale) { return scale * a / b; });
  case Op::Negate: return canonical(-a);
  case Op::Canonicalize: return canonical(a);
  case Op::Abs: return canonical(std::abs(a));
  case Op::Floor: return canonical(std::floor(a));
  case Op::Truncate: return canonical(std::trunc(a));
  case Op::Sqrt: return canonical(std::sqrt(a));
  case Op::Fma: return canonical(std::fma(a, b, flushed(from_bits<Real>(third))));
  case Op::Equal: return a == b;
  case Op::NotEqual: return a != b;
  case Op::Less: return a < b;
  case Op::LessEqual: return a <= b;
  case Op::FloatToSigned: return saturated<std::int32_t>(a);
  case Op::FloatToUnsigned: return saturated<std::uint32_t>(a);
  case Op::FloatToDouble: return canonical(static_cast<double>(a));
  case Op::DoubleToFloat:
    return without_underflow<float>([=](float scale) { return static_cast<float>(scale * a); });
  default: return first; // ToBits
  }
}

[[gnu::always_inline]] inline std::uint32_t integer_primitive(Op op, std::uint32_t a,
                                                              std::uint32_t b) {
  const auto signed_a = static_cast<std::int32_t>(a);
  const auto signed_b = static_cast<std::int32_t>(b);
  switch (op) {
  case Op::Add: return a + b;
  case Op::Subtract: return a - b;
  case Op::Multiply: return a * b;
  case Op::Negate: return 0 - a;
  case Op::DivideUnsigned: return b == 0 ? ~0U : a / b;
  case Op::RemainderUnsigned: return b == 0 ? ~0U : a % b;
  case Op::ShiftLeft: return a << (b & 31);
  case Op::ShiftRightSigned: return signed_a >> (b & 31);
  case Op::ShiftRightUnsigned: return a >> (b & 31);
  case Op::And: return a & b;
  case Op::Or: return a | b;
  case Op::Xor: return a ^ b;
  case Op::Not: return ~a;
  case Op::Equal: return a == b;
  case Op::NotEqual: return a != b;
  case Op::Less: return signed_a < signed_b;
  case Op::LessEqual: return signed_a <= signed_b;
  case Op::LessUnsigned: return a < b;
  case Op::SignedToFloat: return to_bits(static_cast<float>(signed_a));
  case Op::UnsignedToFloat: return to_bits(static_cast<float>(a));
  default: return a; // FromBits
  }
}

} // namespace detail

/// As evaluate().
[[gnu::always_inline]] inline Bits primitive(Op op, Kind kind, Bits a, Bits b = 0, Bits c = 0) {
  if (op == Op::Select)
    return a != 0 ? b : c;
  switch (kind) {
  case Kind::Bool: return detail::integer_primitive(op, a, b) & 1U;
  case Kind::Int: return detail::integer_primitive(op, a, b);
  case Kind::Float: return detail::real_primitive<float>(op, a, b, c);
  case Kind::Double: break;
  }
  return detail::real_primitive<double>(op, a, b, c);
}

} // namespace brooksim::core
