// Sizes and positions. Everything is written x first, and x varies fastest in memory.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace brooksim {

constexpr std::uint64_t round_up(std::uint64_t value, std::uint64_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

using Point = std::array<std::uint32_t, 3>;

/// Unused axes are 1. A stream of rank 4 shows as one of rank 3 with a longer z, as on the card.
using Extent = std::array<std::uint32_t, 3>;

constexpr std::size_t volume(const Extent& extent) {
  return std::size_t{extent[0]} * extent[1] * extent[2];
}

struct Box {
  Point origin{0, 0, 0};
  Extent extent{1, 1, 1};

  bool operator==(const Box&) const = default;
};

} // namespace brooksim
