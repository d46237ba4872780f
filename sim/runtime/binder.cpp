#include "sim/runtime/binder.h"

#include "sim/runtime/storage.h"

#include <algorithm>

namespace brooksim {
namespace {

using core::Access;

/// The memories that have a buffer: all but the Shared ones.
std::span<const core::MemoryInfo> bound_memories(const core::Kernel& kernel) {
  return {kernel.memories.begin(),
          std::ranges::find(kernel.memories, Access::Shared, &core::MemoryInfo::access)};
}

bool is_read(Access access) { return access == Access::Input || access == Access::Gather; }

bool is_scattered(const Invocation& invocation, const Storage* storage) {
  const std::optional<std::size_t> scatter = invocation.kernel.scatter;
  return scatter && invocation.operands[*scatter].storage == storage;
}

bool is_output(const Invocation& invocation, const Storage* storage) {
  return std::ranges::any_of(invocation.kernel.outputs, [&](std::size_t output) {
    return invocation.operands[output].storage == storage;
  });
}

bool lies_within(const Box& box, const Extent& extent) {
  for (unsigned axis = 0; axis < 3; ++axis)
    if (box.origin[axis] + box.extent[axis] > extent[axis])
      return false;
  return true;
}

/// If the launch replaces all of the buffer, the stream simply takes a new one.
Buffer* take_snapshot(Storage& storage, std::size_t leaf, bool replaced) {
  Buffer*& own = storage.buffers[leaf];
  std::unique_ptr<Buffer>& snapshot = storage.runtime.scratch.take(own->format, own->extent);
  if (replaced) {
    std::swap(snapshot, storage.allocations[leaf]->buffer);
    own = storage.allocations[leaf]->buffer.get();
  } else {
    const Box whole{.extent = own->extent};
    storage.runtime.engine.copy(*own, whole, *snapshot, whole);
  }
  return snapshot.get();
}

Buffer* upload_array(const Invocation& invocation, const core::MemoryInfo& memory) {
  RuntimeState& runtime = invocation.runtime;
  const LoadedKernel::Parameter& parameter = invocation.kernel.parameters[memory.parameter];
  Buffer& buffer = *runtime.scratch.take(memory.format, {parameter.array_length, 1, 1});
  upload_leaf(runtime.engine, parameter.element, memory.leaf,
              std::get<ArrayArgument>(invocation.call.arguments[memory.parameter]).elements,
              buffer);
  return &buffer;
}

} // namespace

void take_snapshots(const Invocation& invocation, const core::Kernel& kernel, const Box* domain) {
  const std::span<const core::MemoryInfo> memories = bound_memories(kernel);
  std::vector<Buffer*>& snapshots = invocation.runtime.workspace.snapshots;
  snapshots.assign(memories.size(), nullptr);

  for (std::size_t index = 0; index < memories.size(); ++index) {
    const core::MemoryInfo& memory = memories[index];
    Storage* storage = invocation.operands[memory.parameter].storage;
    if (!is_read(memory.access) || snapshots[index] != nullptr || !is_output(invocation, storage))
      continue;
    const Extent extent = storage->info.shape.extent();
    const bool in_step =
        domain != nullptr && lies_within(*domain, extent) && !is_scattered(invocation, storage);
    if (in_step && memory.access == Access::Input)
      continue;

    Buffer* snapshot = take_snapshot(*storage, memory.leaf, in_step && domain->extent == extent);
    for (std::size_t other = 0; other < memories.size(); ++other)
      if (is_read(memories[other].access) && memories[other].leaf == memory.leaf &&
          invocation.operands[memories[other].parameter].storage == storage)
        snapshots[other] = snapshot;
  }
}

void bind_buffers(const Invocation& invocation, const core::Kernel& kernel, const Pass& pass) {
  RuntimeState& runtime = invocation.runtime;
  Workspace& workspace = runtime.workspace;
  workspace.buffers.clear();
  workspace.bindings.clear();

  for (const core::MemoryInfo& memory : bound_memories(kernel)) {
    const Storage* storage = invocation.operands[memory.parameter].storage;
    Buffer* snapshot = workspace.snapshots[workspace.buffers.size()];
    Buffer*& buffer = workspace.buffers.emplace_back();
    Binding& binding = workspace.bindings.emplace_back();
    if (storage == nullptr) {
      buffer = upload_array(invocation, memory);
      continue;
    }

    binding = {&storage->info, StandIn::None, storage->written};
    // Where one stream is both an output and the scatter target, the scatter has it to itself.
    if (memory.access == Access::Output &&
        (!pass.stores(invocation.kernel.parameters[memory.parameter], memory.leaf) ||
         is_scattered(invocation, storage))) {
      buffer = runtime.scratch.take(memory.format, {1, 1, 1}).get();
      binding.stand_in = StandIn::Unused;
      continue;
    }
    buffer = snapshot != nullptr ? snapshot : storage->buffers[memory.leaf];
    if (snapshot != nullptr)
      binding.stand_in = StandIn::Snapshot;
  }
}

} // namespace brooksim
