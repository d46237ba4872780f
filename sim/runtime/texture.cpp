// The tiling is that of an R600-family chip with eight pipes and four banks. The forum's output
// confirms it for 32-bit texels in whole macro tiles; docs/fidelity.md says what else is assumed.
#include "sim/runtime/texture.h"

#include <algorithm>
#include <bit>

namespace brooksim {
namespace {

constexpr std::size_t cell_size = 16;
constexpr std::uint32_t micro_side = 8;
constexpr std::uint32_t macro_width = 32, macro_height = 64;

constexpr std::uint32_t bit(std::uint32_t value, unsigned position) {
  return value >> position & 1;
}

/// The place of a texel among the 64 of its micro tile.
std::uint32_t texel_in_tile(std::uint32_t x, std::uint32_t y) {
  return (x & 3) | bit(y, 0) << 2 | bit(x, 2) << 3 | bit(y, 1) << 4 | bit(y, 2) << 5;
}

/// The place of a micro tile among the 32 of its macro tile.
std::uint32_t tile_in_macro_tile(std::uint32_t x, std::uint32_t y) {
  const std::uint32_t pipe = (bit(y, 3) ^ bit(x, 5)) | (bit(y, 4) ^ bit(x, 5) ^ bit(x, 4)) << 1 |
                             (bit(y, 5) ^ bit(x, 3)) << 2;
  const std::uint32_t bank = (bit(y, 7) ^ bit(x, 3)) | (bit(y, 6) ^ bit(x, 4)) << 1;
  return pipe + 8 * bank;
}

/// A 3-vector is padded to four.
std::size_t texel_size_of(Numeric format) {
  return size_of(format.scalar) * std::bit_ceil(format.width);
}

} // namespace

Texture::Texture(Numeric format, const Shape& shape)
    : format_(format), count_(shape.count()), surface_(surface_of(shape)),
      scalar_size_(size_of(format.scalar)), texel_size_(texel_size_of(format)) {}

Texture Texture::of_stream(Numeric format, const Shape& shape) {
  Texture texture(format, shape);
  if (texture.surface_.height >= macro_height)
    texture.tiling_ = Tiling::Macro;
  else if (texture.surface_.height > 1)
    texture.tiling_ = Tiling::Micro;
  return texture;
}

Texture Texture::of_scatter_temporary(Numeric format, const Shape& shape) {
  Texture texture(format, shape);
  texture.scalar_size_ = std::max(texture.scalar_size_, size_of(Scalar::Int));
  texture.texel_size_ = cell_size;
  return texture;
}

std::uint64_t Texture::size_in_bytes() const {
  const std::uint32_t rows = tiling_ == Tiling::Macro   ? macro_height
                             : tiling_ == Tiling::Micro ? micro_side
                                                        : 1;
  return round_up(surface_.height, rows) * surface_.pitch * texel_size_;
}

std::uint64_t Texture::offset_of(std::uint32_t x, std::uint32_t y) const {
  const std::uint64_t pitch = surface_.pitch;
  if (tiling_ == Tiling::Linear)
    return (y * pitch + x) * texel_size_;

  std::uint64_t tile = y / micro_side * (pitch / micro_side) + x / micro_side;
  if (tiling_ == Tiling::Macro) {
    const std::uint64_t macro_tile = y / macro_height * (pitch / macro_width) + x / macro_width;
    tile = macro_tile * (macro_width / micro_side) * (macro_height / micro_side) +
           tile_in_macro_tile(x, y);
  }
  return (tile * micro_side * micro_side + texel_in_tile(x, y)) * texel_size_;
}

template <class Visit>
void Texture::for_each_scalar(const Visit& visit) const {
  std::size_t packed = 0;
  for (std::uint32_t element = 0; element < count_; ++element) {
    const std::uint64_t texel = offset_of(element % surface_.width, element / surface_.width);
    for (unsigned component = 0; component < format_.width; ++component) {
      visit(packed, texel + component * scalar_size_);
      packed += size_of(format_.scalar);
    }
  }
}

std::vector<std::byte> Texture::load(const VideoMemory& memory, std::uint64_t address) const {
  const std::vector<std::byte> texels = memory.read(address, size_in_bytes());
  std::vector<std::byte> elements(count_ * size_of(format_));
  for_each_scalar([&](std::size_t packed, std::uint64_t offset) {
    std::copy_n(&texels[offset], size_of(format_.scalar), &elements[packed]);
  });
  return elements;
}

void Texture::store(std::span<const std::byte> elements, VideoMemory& memory, std::uint64_t address,
                    std::string description) const {
  std::vector<std::byte> texels = memory.read(address, size_in_bytes());
  const std::size_t size = size_of(format_.scalar);
  for_each_scalar([&](std::size_t packed, std::uint64_t offset) {
    const bool negative =
        !is_unsigned(format_.scalar) && elements[packed + size - 1] >= std::byte{0x80};
    std::fill_n(std::copy_n(&elements[packed], size, &texels[offset]), scalar_size_ - size,
                negative ? std::byte{0xFF} : std::byte{0});
  });
  memory.write(address, texels, std::move(description));
}

bool scatters_through_temporary(Numeric format, const Shape& shape) {
  return shape.rank > 1 || is_translated(shape) || texel_size_of(format) != cell_size;
}

} // namespace brooksim
