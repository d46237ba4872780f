// Scalars in the host's memory, whose type is known only at run time.
#pragma once

#include "grammar/brook/type.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace brooksim {

/// Calls `visit` with the scalar at `from`, as the C++ type that stands for `scalar`.
template <class Visit>
auto visit_scalar(Scalar scalar, const std::byte* from, const Visit& visit) {
  const auto visit_as = [&](auto value) {
    std::memcpy(&value, from, sizeof value);
    return visit(value);
  };
  switch (scalar) {
  case Scalar::Char: return visit_as(std::int8_t{});
  case Scalar::UChar: return visit_as(std::uint8_t{});
  case Scalar::Short: return visit_as(std::int16_t{});
  case Scalar::UShort: return visit_as(std::uint16_t{});
  case Scalar::Int: return visit_as(std::int32_t{});
  case Scalar::UInt: return visit_as(std::uint32_t{});
  case Scalar::Float: return visit_as(float{});
  default: return visit_as(double{});
  }
}

/// Exact for every type.
inline double number_at(Scalar scalar, const std::byte* from) {
  return visit_scalar(scalar, from, [](auto value) { return static_cast<double>(value); });
}

/// One component as a kernel sees it, which for a `fixed` is not its integer.
inline double value_at(Numeric type, const std::byte* from) {
  const double number = number_at(type.scalar, from);
  return type.is_fixed ? static_cast<float>(number / fixed_one(type)) : number;
}

/// The integer of a `fixed` in which `one` stands for 1, rounded as a kernel's store rounds it.
inline unsigned scaled_to_fixed(double number, unsigned one) {
  const float unit = number > 0 ? static_cast<float>(std::min(number, 1.0)) : 0;
  return static_cast<unsigned>(std::floor(unit * static_cast<float>(one) + 0.5F));
}

} // namespace brooksim
