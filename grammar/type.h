// The types of the kernel language, which are also the element types of streams.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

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

  bool operator==(const Numeric&) const = default;
};

/// Bytes in memory, packed: a float3 takes 12.
constexpr std::size_t size_of(Numeric type) { return size_of(type.scalar) * type.width; }

struct Void {
  bool operator==(const Void&) const = default;
};

struct Struct;
using Type = std::variant<Void, Numeric, const Struct*>;

struct Field {
  std::string name;
  Type type;
};

struct Struct {
  std::string name;
  std::vector<Field> fields;
};

/// One numeric part of a type. The runtime keeps one buffer for each.
struct Leaf {
  std::string path; ///< ".pos" or ".inner.mass"; empty if the type is itself numeric.
  Numeric type;
};

/// The numeric parts of `type`, depth first in declaration order.
std::vector<Leaf> leaves(const Type& type);

/// As a user would write it.
std::string to_string(Numeric type);
std::string to_string(const Type& type);

} // namespace brooksim
