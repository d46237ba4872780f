// The box starts as the whole launch. Each coordinate that can leave its array trims the box on the
// outermost axis that it steps along, so `y * width + x - 1` gives up the first row.

#include "sim/ir/analysis/interior.h"

#include "sim/ir/analysis/plateaus.h"

#include <algorithm>
#include <cstdlib>

namespace brooksim::core {
namespace {

constexpr unsigned max_rounds = 3; ///< Of settle_tests(), so that its time stays linear.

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

Bounds bounds_of(const Box& box) {
  Bounds bounds;
  for (unsigned axis = 0; axis < 3; ++axis)
    bounds[axis] = {0, std::int64_t{box.extent[axis]} - 1};
  return bounds;
}

Box part_of(Box box, const Bounds& bounds) {
  for (unsigned axis = 0; axis < 3; ++axis) {
    box.origin[axis] += bounds[axis].low;
    box.extent[axis] = length(bounds[axis]);
  }
  return box;
}

/// The larger part of `bounds` in which the difference keeps to one side of zero.
Bounds larger_side(const Bounds& bounds, const Affine& difference) {
  Bounds above = bounds, below = bounds;
  trim(above, difference + Affine::constant(-1), UINT32_MAX);
  trim(below, difference * -1 + Affine::constant(-1), UINT32_MAX);
  return count(above) > count(below) ? above : below;
}

Bounds part_on(Bounds bounds, const Plateau& plateau) {
  trim(bounds, plateau.argument + Affine::constant(-plateau.range.low), length(plateau.range) - 1);
  return bounds;
}

} // namespace

Interior find_interior(const Kernel& kernel, std::span<const Load* const> candidates,
                       const LaunchFacts& launch) {
  const LaunchValues values(kernel, launch);
  Bounds bounds = bounds_of(launch.positions);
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
  interior.positions = part_of(launch.positions, bounds);
  return interior;
}

SettledTests settle_tests(const Kernel& kernel, std::span<const Let* const> tests,
                          const LaunchFacts& launch) {
  const std::int64_t whole = count(bounds_of(launch.positions));
  LaunchFacts part = launch;
  // A test may compare what an earlier one chose, as the second half of a clamp does.
  for (unsigned round = 1;; ++round) {
    const LaunchValues values(kernel, part);
    SettledTests settled{part.positions};
    Bounds bounds = bounds_of(part.positions);
    const auto narrow_to = [&](const Bounds& most) {
      if (count(most) >= whole - whole / 16)
        bounds = most;
    };
    for (const Let* test : tests) {
      const auto& apply = std::get<Apply>(test->definition);
      if (kernel.kind(test->result) == Kind::Bool) {
        const Known &a = values[apply.operands[0]], &b = values[apply.operands[1]];
        if (const std::optional<std::int64_t> outcome = values.number(test->result))
          settled.outcomes.push_back({test->result, static_cast<Bits>(*outcome)});
        else if (a && b)
          narrow_to(larger_side(bounds, *a + *b * -1));
      } else if (const std::optional<Plateau> plateau = find_plateau(*test, values)) {
        if (values.lies_in(plateau->argument, plateau->range.low, plateau->range.high))
          settled.outcomes.push_back(plateau->outcome);
        else
          narrow_to(part_on(bounds, *plateau));
      }
    }
    part.positions = part_of(part.positions, bounds);
    if (part.positions == settled.positions || round == max_rounds)
      return settled;
  }
}

} // namespace brooksim::core
