// Where each element of a stream lies in video memory.
//
// A stream is a tiled texture, and a scatter writes a linear temporary of 16-byte cells. Stale
// memory looks scrambled because it was written in one of these layouts and is read in another.
#pragma once

#include "sim/runtime/shape.h"
#include "sim/runtime/video_memory.h"

namespace brooksim {

class Texture {
public:
  static Texture of_stream(Numeric format, const Shape& shape);
  static Texture of_scatter_temporary(Numeric format, const Shape& shape);

  std::uint64_t size_in_bytes() const;

  /// Of the texel in column x and row y, from the start of the texture.
  std::uint64_t offset_of(std::uint32_t x, std::uint32_t y) const;

  /// The elements that a texture at `address` shows, packed as an engine takes them.
  std::vector<std::byte> load(const VideoMemory& memory, std::uint64_t address) const;

  /// The reverse. Padding keeps what it held.
  void store(std::span<const std::byte> elements, VideoMemory& memory, std::uint64_t address,
             std::string description) const;

private:
  enum class Tiling { Linear, Micro, Macro };

  Texture(Numeric format, const Shape& shape);

  /// Calls `visit(offset among the packed elements, offset in the texture)` for every scalar.
  template <class Visit>
  void for_each_scalar(const Visit& visit) const;

  Numeric format_;
  std::uint64_t count_;
  Surface surface_;
  Tiling tiling_ = Tiling::Linear;
  std::size_t scalar_size_; ///< In the texture, where it may be wider than on the host.
  std::size_t texel_size_;
};

/// Whether a scatter goes through a temporary. Only a short 1D stream of 16-byte texels does not.
bool scatters_through_temporary(Numeric format, const Shape& shape);

} // namespace brooksim
