#include "sim/runtime/launch_domain.h"

#include <algorithm>

namespace brooksim {
namespace {

/// Appends the boxes that hold the running numbers [first, last). Past the end of the stream, z
/// goes on counting.
void append_range(std::uint64_t first, std::uint64_t last, const Extent& extent,
                  std::vector<Box>& boxes) {
  const std::uint64_t row = extent[0], plane = row * extent[1];
  const auto narrow = [](std::uint64_t value) { return static_cast<std::uint32_t>(value); };
  while (first < last) {
    const std::uint64_t left = last - first;
    Box box{.origin = {narrow(first % row), narrow(first % plane / row), narrow(first / plane)}};
    if (box.origin[0] > 0 || left < row)
      box.extent = {narrow(std::min(left, row - box.origin[0])), 1, 1};
    else if (box.origin[1] > 0 || left < plane)
      box.extent = {extent[0], std::min(narrow(left / row), extent[1] - box.origin[1]), 1};
    else
      box.extent = {extent[0], extent[1], narrow(left / plane)};
    boxes.push_back(box);
    first += volume(box.extent);
  }
}

/// A translated 1D stream is addressed by element, so y is ignored.
bool is_folded_row(const Shape& shape) { return shape.rank == 1 && is_translated(shape); }

} // namespace

std::uint64_t count_instances(const DomainRequest& request) {
  if (const auto& size = request.size)
    return std::uint64_t{(*size)[0]} * (is_folded_row(request.output) ? 1 : (*size)[1]);
  if (!request.with_padding)
    return request.output.count();
  const Surface surface = surface_of(request.output);
  return std::uint64_t{surface.width} * surface.height;
}

void find_instances(const DomainRequest& request, std::vector<Box>& boxes) {
  boxes.clear();
  const Extent extent = request.output.extent();
  const Point offset = request.offset.value_or(Point{});
  const std::uint64_t count = count_instances(request);
  if (count == 0)
    return;

  if (!is_translated(request.output)) {
    const Extent size = request.size.value_or(extent);
    boxes.push_back({{offset[0], offset[1], 0}, {size[0], size[1], 1}});
  } else if (is_folded_row(request.output)) {
    append_range(offset[0], offset[0] + count, extent, boxes);
  } else {
    const std::uint32_t width = surface_of(request.output).width;
    const std::uint64_t first = std::uint64_t{offset[1]} * width + offset[0];
    if (!request.size || (*request.size)[0] == width)
      return append_range(first, first + count, extent, boxes);
    for (std::uint64_t row = 0; row < (*request.size)[1]; ++row)
      append_range(first + row * width, first + row * width + (*request.size)[0], extent, boxes);
  }
}

} // namespace brooksim
