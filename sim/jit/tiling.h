// Cuts a box into numbered tiles, in row-major order.
#pragma once

#include "base/geometry.h"

#include <algorithm>

namespace brooksim::jit {

constexpr std::size_t divide_up(std::size_t count, std::size_t each) {
  return (count + each - 1) / each;
}

/// At least, so that uneven work evens out. An estimate: the last tile idles a thread for an
/// eighth.
inline constexpr std::size_t tiles_per_thread = 8;

class Tiling {
public:
  /// Tiles of about `area` points, no wider than `widest`, whose width is a multiple of `unit`.
  /// Unless `widest` is less than the box's width, their points follow in row-major order too.
  Tiling(const Box& box, std::size_t area, std::size_t unit, std::size_t widest = SIZE_MAX)
      : box_(box), width_(divide_up(std::clamp<std::size_t>(area, 1, widest), unit) * unit),
        height_(std::max<std::size_t>(area / std::min<std::size_t>(width_, box.extent[0]), 1)),
        columns_(divide_up(box.extent[0], width_)), rows_(divide_up(box.extent[1], height_)) {}

  std::size_t count() const { return columns_ * rows_ * box_.extent[2]; }

  Box operator[](std::size_t number) const {
    const std::array offset{number % columns_ * width_, number / columns_ % rows_ * height_,
                            number / columns_ / rows_};
    const std::array<std::size_t, 3> size{width_, height_, 1};
    Box tile = box_;
    for (unsigned axis = 0; axis < 3; ++axis) {
      tile.origin[axis] += offset[axis];
      tile.extent[axis] = std::min(size[axis], box_.extent[axis] - offset[axis]);
    }
    return tile;
  }

private:
  Box box_;
  std::size_t width_, height_, columns_, rows_;
};

} // namespace brooksim::jit
