#include "tests/brcc/card_stream.h"

#include "sim/runtime/layout.h"

#include <cstring>

namespace brooksim::amd {
namespace {

void from_cell(Numeric format, const Cell& cell, std::byte* element) {
  const std::size_t size = size_of(format.scalar), words = size == 8 ? 2 : 1;
  for (unsigned i = 0; i < format.width; ++i)
    std::memcpy(element + i * size, &cell[i * words], size);
}

} // namespace

CardStream::CardStream(Engine& engine, const Type& element, const Shape& shape, Layout layout)
    : engine_(&engine), leaves_(leaves(element)), shape_(shape), surface_(surface_of(shape)),
      layout_(layout) {
  for (const Leaf& leaf : leaves_)
    buffers_.push_back(layout == Layout::Cells
                           ? engine.allocate(cell_format, {surface_.pitch * surface_.height, 1, 1})
                           : engine.allocate(leaf.type, {surface_.width, surface_.height, 1}));
}

std::size_t CardStream::cell_of(std::size_t element) const {
  return element / surface_.width * surface_.pitch + element % surface_.width;
}

void CardStream::upload(std::size_t leaf, std::span<const std::byte> elements) const {
  const Numeric format = leaves_[leaf].type;
  if (layout_ == Layout::Textures) {
    Bytes padded(elements.begin(), elements.end());
    padded.resize(buffer(leaf).size_in_bytes());
    return engine_->upload(padded, buffer(leaf));
  }
  std::vector<Cell> cells(volume(buffer(leaf).extent));
  for (std::size_t i = 0; i < shape_.count(); ++i)
    cells[cell_of(i)] = to_cell(format, &elements[i * size_of(format)]);
  engine_->upload(std::as_bytes(std::span(cells)), buffer(leaf));
}

Bytes CardStream::download(std::size_t leaf) const {
  const Numeric format = leaves_[leaf].type;
  if (layout_ == Layout::Textures) {
    Bytes elements(buffer(leaf).size_in_bytes());
    engine_->download(buffer(leaf), elements);
    elements.resize(shape_.count() * size_of(format));
    return elements;
  }
  std::vector<Cell> cells(volume(buffer(leaf).extent));
  engine_->download(buffer(leaf), std::as_writable_bytes(std::span(cells)));
  Bytes elements(shape_.count() * size_of(format));
  for (std::size_t i = 0; i < shape_.count(); ++i)
    from_cell(format, cells[cell_of(i)], &elements[i * size_of(format)]);
  return elements;
}

} // namespace brooksim::amd
