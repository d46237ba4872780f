#include "sim/runtime/layout.h"

#include "sim/chip/chip.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace brooksim {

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

Texture stream_texture(Numeric format, const Shape& shape) {
  return Texture::tiled(format, surface_of(shape), shape.count());
}

bool scatters_through_temporary(Numeric format, const Shape& shape) {
  return shape.rank > 1 || is_translated(shape) || texel_size_of(format) != global_cell_size;
}

Texture scatter_texture(Numeric format, const Shape& shape) {
  return Texture::global_buffer(format, surface_of(shape), shape.count());
}

} // namespace brooksim
