#include "tools/profile/stream_surroundings.h"

#include "sim/runtime/layout.h"

namespace brooksim::profile {

void StreamSurroundings::bind(unsigned texture, const Buffer& buffer, const Shape& shape) {
  const Surface surface = surface_of(shape);
  streams_[texture] = {&buffer, shape.extent(), {surface.width, surface.height, 1}};
}

std::size_t StreamSurroundings::bytes_downloaded() const {
  std::size_t bytes = 0;
  for (const auto& [texture, stream] : streams_)
    bytes += stream.bytes.size();
  return bytes;
}

std::optional<cost::Words4> StreamSurroundings::constant(unsigned buffer, cost::Word slot) {
  if (!constants_)
    constants_ = make_constants_();
  const std::vector<Cell>& cells = constants_->at(buffer);
  return slot < cells.size() ? std::optional(cells[slot]) : std::nullopt;
}

Extent StreamSurroundings::size(unsigned texture) { return streams_.at(texture).surface; }

cost::Words4 StreamSurroundings::texel(unsigned texture, std::uint32_t x, std::uint32_t y) {
  auto& [buffer, extent, surface, bytes, reader] = streams_.at(texture);
  if (!reader) {
    bytes.resize(buffer->size_in_bytes());
    engine_.download(*buffer, bytes);
    reader.emplace(TexelFormat{std::get<Numeric>(computed_type(buffer->format))});
  }
  std::uint64_t rest = std::uint64_t{y} * surface[0] + x, element = 0, stride = 1;
  for (unsigned axis = 0; axis < extent.size(); ++axis) {
    element += rest % extent[axis] * buffer->extent[axis] / extent[axis] * stride;
    rest /= extent[axis];
    stride *= buffer->extent[axis];
  }
  if (rest > 0) // Padding.
    return {};
  return (*reader)(to_cell(buffer->format, &bytes[element * size_of(buffer->format)]));
}

} // namespace brooksim::profile
