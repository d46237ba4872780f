// Makes the inputs of the programs, the same in every run.
#pragma once

#include "bench/hosts.h"

#include <fmt/format.h>

#include <bit>
#include <random>

namespace brooksim::bench {

inline constexpr Numeric float1{Scalar::Float, 1}, float2{Scalar::Float, 2},
    float4{Scalar::Float, 4}, int1{Scalar::Int, 1}, uint4{Scalar::UInt, 4};

class Dice {
public:
  Array uniform(Numeric format, Shape shape, float low, float high) {
    return fill(format, shape, [&] { return low + (high - low) * 0x1p-24F * (bits_() >> 8); });
  }

  /// -1, 0, 1 or 2, whose sums are exact in any order.
  Array whole(Numeric format, Shape shape) {
    return fill(format, shape, [&] { return static_cast<float>(bits_() % 4) - 1; });
  }

  Array bits(Numeric format, Shape shape) {
    return fill(format, shape,
                [&] { return std::bit_cast<float>(static_cast<std::uint32_t>(bits_())); });
  }

  /// Lists of indices below `count`, one after another. Each entry lies within `reach` of its
  /// place.
  Array nearby(std::uint32_t count, std::uint32_t lists, std::uint32_t reach) {
    return fill(int1, {count * lists}, [&, place = 0U]() mutable {
      return std::bit_cast<float>(
          (place++ % count + count - reach + static_cast<std::uint32_t>(bits_() % (2 * reach))) %
          count);
    });
  }

private:
  template <class Next>
  static Array fill(Numeric format, Shape shape, Next next) {
    Array array(format, shape);
    array.is_input = true;
    for (float& scalar : array.scalars)
      scalar = next();
    return array;
  }

  std::mt19937 bits_;
};

inline std::string square(std::uint32_t n, std::string_view unit = "") {
  return fmt::format("{0}x{0}{1}", n, unit);
}

} // namespace brooksim::bench
