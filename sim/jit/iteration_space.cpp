#include "sim/jit/iteration_space.h"

#include "sim/jit/prepared_kernel.h"
#include "sim/jit/tiling.h"

#include <algorithm>

namespace brooksim::jit {
namespace {

using core::Access;

constexpr std::size_t max_row_length = UINT32_MAX / 2; ///< A position is a signed Int.

std::size_t element_size(const BufferView& view) { return view.row_bytes / view.extent[0]; }

} // namespace

IterationSpace::IterationSpace(const core::Kernel& kernel, const Launch& launch)
    : domain(launch.domain),
      instances(kernel.group_size != 0 ? std::size_t{launch.groups} * kernel.group_size
                                       : volume(launch.domain.extent)),
      memories_(kernel.memories.data(), launch.buffers.size()),
      has_groups_(kernel.group_size != 0) {
  views.reserve(launch.buffers.size());
  for (const Buffer* buffer : launch.buffers)
    views.push_back(view_of(*buffer));
}

template <class Test>
bool IterationSpace::every_stream(const Test& test) const {
  for (std::size_t memory = 0; memory < memories_.size(); ++memory) {
    const Access access = memories_[memory].access;
    if ((access == Access::Input || access == Access::Output) && !test(access, views[memory]))
      return false;
  }
  return true;
}

bool IterationSpace::join_rows() {
  const auto matches = [&](Access, const BufferView& stream) {
    return stream.extent == domain.extent;
  };
  if (has_groups_ || domain.origin != Point{} || instances > max_row_length ||
      !every_stream(matches))
    return false;
  domain.extent = {static_cast<std::uint32_t>(instances), 1, 1};
  rows_are_joined_ = true;
  return true;
}

bool IterationSpace::flatten(unsigned components) {
  if (instances * components > max_row_length)
    return false;
  for (BufferView& view : views)
    view.extent[0] *= components;
  domain.extent[0] *= components;
  instances *= components;
  return true;
}

void IterationSpace::jam(unsigned rows) {
  const std::size_t memories = memories_.size();
  views.resize(rows * memories);
  for (std::size_t i = views.size(); i-- > 0;) {
    views[i] = views[i % memories];
    if (memories_[i % memories].access != Access::Gather) {
      views[i].data += i / memories * views[i].row_bytes;
      views[i].row_bytes *= rows;
    }
  }
  domain.origin[1] /= rows;
  domain.extent[1] /= rows;
  instances /= rows;
}

Box IterationSpace::positions() const {
  if (!has_groups_)
    return domain;
  const auto [width, height, depth] = domain.extent;
  const auto planes = static_cast<std::uint32_t>(divide_up(instances, std::size_t{width} * height));
  return {{}, {width, height, planes}};
}

std::vector<Extent> IterationSpace::extents() const {
  std::vector<Extent> extents(views.size());
  std::ranges::transform(views, extents.begin(), &BufferView::extent);
  return extents;
}

bool IterationSpace::is_contained() const {
  const Box box = positions();
  const auto holds_box = [&](Access, const BufferView& stream) {
    for (unsigned axis = 0; axis < 3; ++axis)
      if (std::size_t{box.origin[axis]} + box.extent[axis] > stream.extent[axis])
        return false;
    return true;
  };
  return rows_are_joined_ || every_stream(holds_box);
}

bool IterationSpace::has_aligned_outputs() const {
  const auto is_aligned = [&](Access access, const BufferView& stream) {
    const bool is_one_row = rows_are_joined_ || stream.extent[1] * stream.extent[2] == 1;
    return access != Access::Output || (domain.origin[0] * element_size(stream) % cache_line == 0 &&
                                        (is_one_row || stream.row_bytes % cache_line == 0));
  };
  return std::ranges::count(memories_, Access::Output, &core::MemoryInfo::access) > 0 &&
         every_stream(is_aligned);
}

std::size_t IterationSpace::stream_bytes() const {
  std::size_t bytes = 0;
  every_stream([&](Access, const BufferView& stream) {
    bytes += instances * element_size(stream);
    return true;
  });
  return bytes;
}

} // namespace brooksim::jit
