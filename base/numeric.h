// The types of numbers that kernels compute with and that buffers hold.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace brooksim {

/// In rank order: where two meet in an expression, the later one wins.
enum class Scalar : std::uint8_t { Char, UChar, Short, UShort, Int, UInt, Float, Double };

constexpr bool is_integer(Scalar scalar) { return scalar < Scalar::Float; }

constexpr bool is_unsigned(Scalar scalar) {
  return scalar == Scalar::UChar || scalar == Scalar::UShort || scalar == Scalar::UInt;
}

/// Bytes in memory.
constexpr std::size_t size_of(Scalar scalar) {
  return scalar <= Scalar::UChar    ? 1
         : scalar <= Scalar::UShort ? 2
         : scalar < Scalar::Double  ? 4
                                    : 8;
}

/// A scalar or a short vector: `float`, `uint4`, `double2`.
struct Numeric {
  Scalar scalar = Scalar::Float;
  unsigned width = 1;
  /// `fixed` and `shortfixed`: uchars or ushorts that stand for 0 to 1. Engines see the integers.
  bool is_fixed = false;

  bool operator==(const Numeric&) const = default;
};

/// Bytes in memory, packed: a float3 takes 12.
constexpr std::size_t size_of(Numeric type) { return size_of(type.scalar) * type.width; }

/// The integer that stands for 1 in a `fixed` or a `shortfixed`.
constexpr unsigned fixed_one(Numeric type) { return (1U << 8 * size_of(type.scalar)) - 1; }

/// As a user would write it.
std::string to_string(Numeric type);

} // namespace brooksim
