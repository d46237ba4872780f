// The tiling is that of an R600-family chip with eight pipes. Linux gives the RV770 eight pipes and
// eight banks. The rest was fitted to 48 cells posted on the forum, which therefore do not confirm
// it; docs/fidelity.md gives the standing of each part.
#include "sim/chip/texture.h"

#include "base/geometry.h"

#include <algorithm>
#include <bit>

namespace brooksim {
namespace {

constexpr std::uint32_t micro_side = 8;
constexpr std::uint32_t pipes = 8;
constexpr std::uint32_t macro_height = pipes * micro_side;

constexpr std::uint32_t bit(std::uint32_t value, unsigned position) {
  return value >> position & 1;
}

/// The place of a texel among the 64 of its micro tile.
std::uint32_t texel_in_tile(std::uint32_t x, std::uint32_t y) {
  return (x & 3) | bit(y, 0) << 2 | bit(x, 2) << 3 | bit(y, 1) << 4 | bit(y, 2) << 5;
}

/// The place of a micro tile in its macro tile, which has one for each pipe of each bank.
std::uint32_t tile_in_macro_tile(std::uint32_t x, std::uint32_t y, Banks banks) {
  const std::uint32_t pipe = (bit(y, 3) ^ bit(x, 5)) | (bit(y, 4) ^ bit(x, 5) ^ bit(x, 4)) << 1 |
                             (bit(y, 5) ^ bit(x, 3)) << 2;
  const std::uint32_t bank =
      banks == Banks::Four ? (bit(y, 7) ^ bit(x, 3)) | (bit(y, 6) ^ bit(x, 4)) << 1
                           : (bit(y, 8) ^ bit(x, 3)) | (bit(y, 8) ^ bit(y, 7) ^ bit(x, 4)) << 1 |
                                 (bit(y, 6) ^ bit(x, 5)) << 2;
  return pipe + pipes * bank;
}

} // namespace

std::size_t texel_size_of(Numeric format) {
  return size_of(format.scalar) * std::bit_ceil(format.width);
}

Texture::Texture(Numeric format, Surface surface, std::uint64_t count)
    : format_(format), count_(count), surface_(surface), scalar_size_(size_of(format.scalar)),
      texel_size_(texel_size_of(format)) {}

Texture Texture::tiled(Numeric format, Surface surface, std::uint64_t count) {
  Texture texture(format, surface, count);
  if (texture.surface_.height >= macro_height)
    texture.tiling_ = Tiling::Macro;
  else if (texture.surface_.height > 1)
    texture.tiling_ = Tiling::Micro;
  return texture;
}

Texture Texture::global_buffer(Numeric format, Surface surface, std::uint64_t count) {
  Texture texture(format, surface, count);
  texture.scalar_size_ = std::max(texture.scalar_size_, size_of(Scalar::Int));
  texture.texel_size_ = global_cell_size;
  return texture;
}

std::uint64_t Texture::size_in_bytes() const {
  const std::uint32_t rows = tiling_ == Tiling::Macro   ? macro_height
                             : tiling_ == Tiling::Micro ? micro_side
                                                        : 1;
  return round_up(surface_.height, rows) * surface_.pitch * texel_size_;
}

std::uint64_t Texture::offset_of(std::uint32_t x, std::uint32_t y, Banks banks) const {
  const std::uint64_t pitch = surface_.pitch;
  if (tiling_ == Tiling::Linear)
    return (y * pitch + x) * texel_size_;

  std::uint64_t tile = y / micro_side * (pitch / micro_side) + x / micro_side;
  if (tiling_ == Tiling::Macro) {
    const std::uint32_t macro_width = static_cast<std::uint32_t>(banks) * micro_side;
    const std::uint64_t macro_tile = y / macro_height * (pitch / macro_width) + x / macro_width;
    tile = macro_tile * (macro_width / micro_side) * (macro_height / micro_side) +
           tile_in_macro_tile(x, y, banks);
  }
  return (tile * micro_side * micro_side + texel_in_tile(x, y)) * texel_size_;
}

template <class Visit>
void Texture::for_each_scalar(Banks banks, const Visit& visit) const {
  std::size_t packed = 0;
  for (std::uint32_t element = 0; element < count_; ++element) {
    const std::uint64_t texel =
        offset_of(element % surface_.width, element / surface_.width, banks);
    for (unsigned component = 0; component < format_.width; ++component) {
      visit(packed, texel + component * scalar_size_);
      packed += size_of(format_.scalar);
    }
  }
}

std::vector<std::byte> Texture::decode(std::span<const std::byte> texels, Banks banks) const {
  std::vector<std::byte> elements(count_ * size_of(format_));
  for_each_scalar(banks, [&](std::size_t packed, std::uint64_t offset) {
    std::copy_n(&texels[offset], size_of(format_.scalar), &elements[packed]);
  });
  return elements;
}

void Texture::encode(std::span<const std::byte> elements, std::span<std::byte> texels,
                     Banks banks) const {
  const std::size_t size = size_of(format_.scalar);
  for_each_scalar(banks, [&](std::size_t packed, std::uint64_t offset) {
    const bool negative =
        !is_unsigned(format_.scalar) && elements[packed + size - 1] >= std::byte{0x80};
    std::fill_n(std::copy_n(&elements[packed], size, &texels[offset]), scalar_size_ - size,
                negative ? std::byte{0xFF} : std::byte{0});
  });
}

} // namespace brooksim
