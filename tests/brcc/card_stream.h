// A stream as AMD's runtime hands it to a shader, in the buffers of an engine.
#pragma once

#include "base/shape.h"
#include "grammar/brook/type.h"
#include "sim/chip/texture.h"
#include "sim/device/engine.h"
#include "sim/runtime/shader_constants.h"

namespace brooksim::amd {

using Bytes = std::vector<std::byte>;

inline constexpr Numeric cell_format{Scalar::UInt, 4};

class CardStream {
public:
  enum class Layout {
    Textures, ///< One for each leaf, of two axes.
    Cells,    ///< What a kernel scatters to. It has one leaf.
  };

  CardStream(Engine& engine, const Type& element, const Shape& shape, Layout layout);

  const Shape& shape() const { return shape_; }
  const Surface& surface() const { return surface_; }
  Buffer& buffer(std::size_t leaf) const { return *buffers_[leaf]; }

  /// The elements are packed, row after row.
  void upload(std::size_t leaf, std::span<const std::byte> elements) const;
  Bytes download(std::size_t leaf) const;

private:
  std::size_t cell_of(std::size_t element) const;

  Engine* engine_;
  std::vector<Leaf> leaves_;
  Shape shape_;
  Surface surface_;
  Layout layout_;
  std::vector<std::unique_ptr<Buffer>> buffers_;
};

} // namespace brooksim::amd
