#include "sim/runtime/shape.h"

#include "grammar/diagnostic.h"
#include "grammar/match.h"
#include "sim/model/profile.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace brooksim {
namespace {

std::size_t alignment_of(const Type& type) {
  std::size_t alignment = 1;
  for (const Leaf& leaf : leaves(type))
    alignment = std::max(alignment, size_of(leaf.type.scalar));
  return alignment;
}

/// Appends the offset of each leaf of a value that starts at or after `end`, and moves `end` on.
void place(const Type& type, std::size_t& end, std::vector<std::size_t>& offsets) {
  const std::size_t alignment = alignment_of(type);
  end = round_up(end, alignment);
  match(
      type, [](Void) {},
      [&](Numeric numeric) {
        offsets.push_back(end);
        end += size_of(numeric);
      },
      [&](const Struct* record) {
        for (const Field& field : record->fields)
          place(field.type, end, offsets);
      });
  end = round_up(end, alignment);
}

} // namespace

Shape::Shape(std::span<const std::uint32_t> sizes) : rank(sizes.size()) {
  if (sizes.empty() || sizes.size() > max_rank)
    throw Error(fmt::format("a stream has 1 to {} dimensions, not {}", max_rank, sizes.size()));
  std::ranges::copy(sizes, this->sizes.begin());
}

std::uint64_t Shape::count() const {
  const std::uint64_t low = std::uint64_t{sizes[0]} * sizes[1];
  const std::uint64_t high = std::uint64_t{sizes[2]} * sizes[3];
  std::uint64_t product = 0;
  return __builtin_mul_overflow(low, high, &product) ? std::numeric_limits<std::uint64_t>::max()
                                                     : product;
}

std::string to_string(const Shape& shape) {
  std::string text = std::to_string(shape.sizes[0]);
  for (unsigned axis = 1; axis < shape.rank; ++axis)
    text += fmt::format("x{}", shape.sizes[axis]);
  return text;
}

bool is_translated(const Shape& shape) {
  return shape.rank > 2 || (shape.rank == 1 && shape.sizes[0] > limits::side);
}

Surface surface_of(const Shape& shape) {
  Surface surface{.width = shape.sizes[0], .height = shape.sizes[1]};
  if (is_translated(shape)) {
    const auto count = static_cast<std::uint32_t>(std::min(shape.count(), limits::elements));
    const auto root = static_cast<std::uint32_t>(std::sqrt(static_cast<float>(count)));
    surface.width = root < 64 ? std::max(count, 1U) : std::bit_floor(root);
    if (count > surface.width * limits::side)
      surface.width = limits::side;
    surface.height = round_up(count, surface.width) / surface.width;
  }
  surface.pitch = round_up(surface.width, limits::pitch_alignment);
  return surface;
}

Element element_of(const Type& type) {
  Element element{.name = to_string(type)};
  std::vector<std::size_t> offsets;
  place(type, element.size, offsets);
  for (Leaf& leaf : leaves(type))
    element.parts.push_back({std::move(leaf), offsets[element.parts.size()]});
  return element;
}

std::string describe(const StreamInfo& stream) {
  return fmt::format("stream '{}' ({}, {})", stream.name, stream.element.name,
                     to_string(stream.shape));
}

} // namespace brooksim
