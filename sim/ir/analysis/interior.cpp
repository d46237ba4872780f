// The box starts as the whole launch. Each coordinate that can leave its array trims the box on the
// outermost axis that it steps along, so `y * width + x - 1` gives up the first row.

#include "sim/ir/analysis/interior.h"

#include <algorithm>
#include <cstdlib>

namespace brooksim::core {
namespace {

/// On each axis, as Affine counts positions: from the launch's first.
using Bounds = std::array<Range, 3>;

std::int64_t length(const Range& range) {
  return std::max<std::int64_t>(range.high - range.low + 1, 0);
}

std::int64_t count(const Bounds& bounds) {
  return length(bounds[0]) * length(bounds[1]) * length(bounds[2]);
}

/// Trims `bounds` until the coordinate lies in [0, last] throughout. They may become empty.
void trim(Bounds& bounds, const Affine& coordinate, std::int64_t last) {
  Range values = coordinate.rest;
  unsigned outermost = 0;
  for (unsigned axis = 0; axis < 3; ++axis) {
    const std::int64_t step = coordinate.steps[axis];
    values.low += std::min(step * bounds[axis].low, step * bounds[axis].high);
    values.high += std::max(step * bounds[axis].low, step * bounds[axis].high);
    outermost = step != 0 ? axis : outermost;
  }
  const std::int64_t step = coordinate.steps[outermost];
  Range& trimmed = bounds[outermost];
  const auto positions_within = [&](std::int64_t excess) {
    return excess <= 0 ? 0 : step == 0 ? length(trimmed) : (excess - 1) / std::abs(step) + 1;
  };
  const std::int64_t below = positions_within(-values.low);
  const std::int64_t above = positions_within(values.high - last);
  trimmed.low += step > 0 ? below : above;
  trimmed.high -= step > 0 ? above : below;
}

} // namespace

Interior find_interior(const Kernel& kernel, std::span<const Load* const> candidates,
                       const LaunchFacts& launch) {
  const LaunchValues values(kernel, launch);
  Bounds bounds;
  for (unsigned axis = 0; axis < 3; ++axis)
    bounds[axis] = {0, std::int64_t{launch.positions.extent[axis]} - 1};
  const std::int64_t least_count = count(bounds) - count(bounds) / 4;

  Interior interior;
  for (const Load* load : candidates) {
    Bounds trimmed = bounds;
    bool fits = true;
    std::size_t reach = 0, pitch = size_of(kernel.memories[index(load->memory)].format);
    for (std::size_t axis = 0; fits && axis < load->coordinates.size(); ++axis) {
      const Known& coordinate = values[load->coordinates[axis]];
      const std::int64_t extent = launch.extents[index(load->memory)][axis];
      if (coordinate) {
        trim(trimmed, *coordinate, extent - 1);
        reach += (length(coordinate->rest) - 1) * pitch;
        pitch *= extent;
      }
      fits = coordinate && count(trimmed) >= least_count;
    }
    if (!fits)
      continue;
    bounds = trimmed;
    interior.loads.push_back(load->results[0]);
    interior.reach = std::max(interior.reach, reach);
  }
  std::ranges::sort(interior.loads);
  for (unsigned axis = 0; axis < 3; ++axis) {
    interior.positions.origin[axis] = launch.positions.origin[axis] + bounds[axis].low;
    interior.positions.extent[axis] = length(bounds[axis]);
  }
  return interior;
}

} // namespace brooksim::core
