#include "sim/runtime/family.h"

#include "sim/runtime/storage.h"

#include <algorithm>

namespace brooksim {
namespace {

/// A run of a child's elements on one axis, and the run of its parent's that they stand for.
struct Run {
  std::uint32_t child_start, child_length;
  std::uint32_t parent_start, parent_length;
};

/// Nothing stops a domain from ending past its parent. The first run is the part inside, and the
/// second the rest, which reads the parent's edge and is never written back. Either may be empty.
std::array<Run, 2> runs_on(const Storage& child, unsigned axis) {
  const std::uint32_t origin = child.origin[axis], length = child.info.shape.sizes[axis];
  const std::uint32_t limit = child.parent->info.shape.sizes[axis];
  const std::uint32_t inside = origin < limit ? std::min(length, limit - origin) : 0;
  return {{{0, inside, origin, inside}, {inside, length - inside, limit - 1, 1}}};
}

enum class Direction { ToChild, ToParent };

/// Copies one box in one w-slice. A buffer has three axes, so the slices lie one after another in
/// z.
void copy_runs(Storage& child, Direction direction, const std::array<Run, 3>& runs,
               std::uint32_t child_slice, std::uint32_t parent_slice, Location site) {
  Storage& parent = *child.parent;
  Box in_child, in_parent;
  for (unsigned axis = 0; axis < 3; ++axis) {
    in_child.origin[axis] = runs[axis].child_start;
    in_child.extent[axis] = runs[axis].child_length;
    in_parent.origin[axis] = runs[axis].parent_start;
    in_parent.extent[axis] = runs[axis].parent_length;
  }
  if (volume(in_child.extent) == 0)
    return;
  in_child.origin[2] += child_slice * child.info.shape.sizes[2];
  in_parent.origin[2] += parent_slice * parent.info.shape.sizes[2];

  Device& device = child.runtime.device;
  for (std::size_t leaf = 0; leaf < child.resources.size(); ++leaf)
    if (direction == Direction::ToChild)
      device.copy(*parent.resources[leaf], in_parent, *child.resources[leaf], in_child, site);
    else
      device.copy(*child.resources[leaf], in_child, *parent.resources[leaf], in_parent, site);
}

void copy(Storage& child, Direction direction, Location site) {
  const std::size_t runs = direction == Direction::ToChild ? 2 : 1;
  const std::array<Run, 2> x = runs_on(child, 0), y = runs_on(child, 1), z = runs_on(child, 2),
                           w = runs_on(child, 3);
  for (const Run& slices : std::span(w).first(runs))
    for (std::uint32_t slice = 0; slice < slices.child_length; ++slice)
      for (std::size_t box = 0; box < runs * runs * runs; ++box)
        copy_runs(child, direction, {x[box & 1], y[box >> 1 & 1], z[box >> 2]},
                  slices.child_start + slice,
                  slices.parent_start + std::min(slice, slices.parent_length - 1), site);
}

void fill_from_parent(Storage& child, Location site) {
  Storage& parent = *child.parent;
  prepare_to_read(parent, site);
  if (parent.is_allocated() && allocate(child, site)) {
    copy(child, Direction::ToChild, site);
  } else {
    // This failure alone replaces those before it.
    child.error = ErrorCode::None;
    child.log.clear();
    child.record(failure::copy_from_parent);
  }
  child.written = true;
  child.behind_parent = false;
}

void leave_children_behind(Storage& storage, const Storage* except) {
  for (Storage* child : storage.children)
    if (child != except && !child->being_written) {
      child->behind_parent = true;
      leave_children_behind(*child, nullptr);
    }
}

void publish(Storage& storage, const Storage* informant, Location site) {
  if (Storage* parent = storage.parent.get()) {
    prepare_to_write(*parent, site);
    if (storage.is_allocated() && allocate(*parent, site)) {
      copy(storage, Direction::ToParent, site);
      publish(*parent, &storage, site);
    } else {
      parent->record(failure::copy_to_parent);
    }
  }
  leave_children_behind(storage, informant);
  storage.written = true;
  storage.behind_parent = false;
}

} // namespace

void prepare_to_read(Storage& storage, Location site) {
  if (storage.parent && (storage.behind_parent || !storage.written))
    fill_from_parent(storage, site);
}

void prepare_to_write(Storage& storage, Location site) {
  if (storage.behind_parent)
    fill_from_parent(storage, site);
}

void publish(Storage& storage, Location site) { publish(storage, nullptr, site); }

} // namespace brooksim
