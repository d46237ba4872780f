// The sizes of an array of up to four dimensions.
#pragma once

#include "base/geometry.h"

#include <span>
#include <string>

namespace brooksim {

/// x comes first: the stream `float s<h, w>` has the shape {w, h}.
struct Shape {
  static constexpr unsigned max_rank = 4;

  unsigned rank = 1;
  std::array<std::uint32_t, max_rank> sizes{1, 1, 1, 1}; ///< 1 beyond the rank.

  Shape() = default;
  /// Throws Error unless there are one to four sizes.
  explicit Shape(std::span<const std::uint32_t> sizes);
  Shape(std::initializer_list<std::uint32_t> sizes) : Shape(std::span(sizes)) {}

  /// The number of elements, or the largest number there is if that overflows.
  std::uint64_t count() const;
  Extent extent() const { return {sizes[0], sizes[1], sizes[2] * sizes[3]}; }

  bool operator==(const Shape&) const = default;
};

/// "640x480", x first.
std::string to_string(const Shape& shape);

} // namespace brooksim
