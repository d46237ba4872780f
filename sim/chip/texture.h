// Where each element of a buffer lies in video memory.
//
// What a shader samples or renders to is tiled, and what it scatters to is a row of 16-byte cells.
// Stale memory looks scrambled because it was written in one of these layouts and is read in
// another.
#pragma once

#include "base/numeric.h"

#include <span>
#include <vector>

namespace brooksim {

struct Surface {
  std::uint32_t width = 1, height = 1;
  std::uint32_t pitch = 1; ///< Elements from one row to the next.
};

/// How many banks of memory a texture's tiles are spread over.
enum class Banks : std::uint8_t { Four = 4, Eight = 8 };

/// Bytes in a cell of the global buffer, `g[]`.
inline constexpr std::size_t global_cell_size = 16;

/// In bytes. A 3-vector is padded to four.
std::size_t texel_size_of(Numeric format);

class Texture {
public:
  /// It takes no memory.
  Texture() = default;

  /// Each holds `count` elements, row after row, so the surface's last row may be short.
  static Texture tiled(Numeric format, Surface surface, std::uint64_t count);
  static Texture global_buffer(Numeric format, Surface surface, std::uint64_t count);

  Numeric format() const { return format_; }
  std::uint64_t size_in_bytes() const;

  /// Of the texel in column x and row y, from the start of the texture.
  std::uint64_t offset_of(std::uint32_t x, std::uint32_t y, Banks banks) const;

  /// The elements that these bytes of memory show, packed as an engine takes them.
  std::vector<std::byte> decode(std::span<const std::byte> texels, Banks banks) const;

  /// The reverse. Padding keeps what it held.
  void encode(std::span<const std::byte> elements, std::span<std::byte> texels, Banks banks) const;

private:
  enum class Tiling { Linear, Micro, Macro };

  Texture(Numeric format, Surface surface, std::uint64_t count);

  /// Calls `visit(offset among the packed elements, offset in the texture)` for every scalar.
  template <class Visit>
  void for_each_scalar(Banks banks, const Visit& visit) const;

  Numeric format_;
  std::uint64_t count_ = 0;
  Surface surface_;
  Tiling tiling_ = Tiling::Linear;
  std::size_t scalar_size_ = 0; ///< In the texture, where it may be wider than on the host.
  std::size_t texel_size_ = 0;
};

} // namespace brooksim
