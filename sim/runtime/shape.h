// What a stream is made of: its shape, its element, and the 2D buffer that the card gave it.
#pragma once

#include "grammar/source.h"
#include "grammar/type.h"
#include "sim/runtime/geometry.h"

#include <span>

namespace brooksim {

constexpr std::uint64_t round_up(std::uint64_t value, std::uint64_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

/// The sizes of a stream, x first: `float s<h, w>` has the shape {w, h}.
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

/// How the card holds a stream: address translation folds it into rows. Engines do not do this:
/// their buffers are packed, in the stream's shape.
struct Surface {
  std::uint32_t width = 1, height = 1;
  std::uint32_t pitch = 1; ///< Elements from one row to the next.
};

/// Streams longer than a row of the card, and all of rank 3 or more, need address translation.
bool is_translated(const Shape& shape);

Surface surface_of(const Shape& shape);

/// The type of a stream's elements, and how the host lays one out.
struct Element {
  struct Part {
    Leaf leaf;
    std::size_t offset = 0;
  };

  std::string name;        ///< As the user would write it.
  std::vector<Part> parts; ///< One for each leaf. Each has a buffer of its own.
  std::size_t size = 0;    ///< Bytes from one element to the next.
};

/// Lays the type out as a C compiler does. A vector is aligned as its scalar is.
Element element_of(const Type& type);

/// What never changes about a stream.
struct StreamInfo {
  Element element;
  Shape shape;
  unsigned card = 0;
  std::string name;     ///< If the host gives none, the runtime makes one up: "#3".
  Location declaration; ///< Nowhere if the host does not know.
};

/// "stream 'a' (float4, 640x480)"
std::string describe(const StreamInfo& stream);

} // namespace brooksim
