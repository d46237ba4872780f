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

/// Whether it is a stream or array of the program's that the kernel only reads.
bool is_read(const core::MemoryInfo& memory) {
  return !memory.is_bookkeeping &&
         (memory.access == Access::Input || memory.access == Access::Gather);
}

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
  std::unique_ptr<Buffer>& own = storage.resources[leaf]->buffer;
  std::unique_ptr<Buffer>& snapshot = storage.runtime.scratch.take(own->format, own->extent);
  if (replaced) {
    std::swap(snapshot, own);
  } else {
    const Box whole{.extent = own->extent};
    storage.runtime.device.engine().copy(*own, whole, *snapshot, whole);
  }
  return snapshot.get();
}

Buffer* upload_array(const Invocation& invocation, const core::MemoryInfo& memory) {
  RuntimeState& runtime = invocation.runtime;
  const LoadedKernel::Parameter& parameter = invocation.kernel.parameters[memory.parameter];
  Buffer& buffer = *runtime.scratch.take(memory.format, {parameter.array_length, 1, 1});
  const void* array = std::get<ArrayArgument>(invocation.call.arguments[memory.parameter]).elements;
  const Element& element = parameter.element;
  upload_strided(runtime.device.engine(),
                 static_cast<const std::byte*>(array) + element.parts[memory.leaf].offset,
                 element.size, buffer);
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
    if (!is_read(memory) || snapshots[index] != nullptr || !is_output(invocation, storage))
      continue;
    const Extent extent = storage->info.shape.extent();
    const bool in_step = domain != nullptr && !invocation.kernel.source.discards &&
                         lies_within(*domain, extent) && !is_scattered(invocation, storage);
    if (in_step && memory.access == Access::Input)
      continue;

    Buffer* snapshot = take_snapshot(*storage, memory.leaf, in_step && domain->extent == extent);
    for (std::size_t other = 0; other < memories.size(); ++other)
      if (is_read(memories[other]) && memories[other].leaf == memory.leaf &&
          invocation.operands[memories[other].parameter].storage == storage)
        snapshots[other] = snapshot;
  }
}

void bind_gathers(const Invocation& invocation, const core::Kernel& step) {
  Workspace& workspace = invocation.runtime.workspace;
  workspace.backings.clear();
  for (const core::MemoryInfo& memory :
       std::span(step.memories).subspan(3 * step.reduced_leaves())) {
    Storage* storage = invocation.operands[memory.parameter].storage;
    if (storage == nullptr) {
      workspace.buffers.push_back(upload_array(invocation, memory));
      workspace.backings.push_back({Backing::Kind::Constants});
      continue;
    }
    const bool is_result = is_output(invocation, storage);
    workspace.buffers.push_back(is_result ? take_snapshot(*storage, memory.leaf, false)
                                          : &storage->buffer(memory.leaf));
    workspace.backings.push_back({is_result ? Backing::Kind::Snapshot : Backing::Kind::Resource,
                                  &storage->resources[memory.leaf]->label});
  }
}

void bind_buffers(const Invocation& invocation, const core::Kernel& kernel, const Pass& pass) {
  RuntimeState& runtime = invocation.runtime;
  Workspace& workspace = runtime.workspace;
  workspace.buffers.clear();
  workspace.backings.clear();

  auto bookkeeping = workspace.bookkeeping.begin();
  for (const core::MemoryInfo& memory : bound_memories(kernel)) {
    const LoadedKernel::Parameter& parameter = invocation.kernel.parameters[memory.parameter];
    const Storage* storage = invocation.operands[memory.parameter].storage;
    if (memory.is_bookkeeping || (storage && storage->is_empty())) { // Nothing is stored to that.
      workspace.buffers.push_back(memory.is_bookkeeping
                                      ? *bookkeeping++
                                      : runtime.scratch.take(memory.format, {1, 1, 1}).get());
      workspace.backings.push_back({Backing::Kind::Bookkeeping});
      continue;
    }
    Buffer* snapshot = workspace.snapshots[workspace.buffers.size()];
    const auto bind = [&](Buffer* buffer, Backing::Kind kind) {
      workspace.buffers.push_back(buffer);
      workspace.backings.push_back(
          {kind, storage ? &storage->resources[memory.leaf]->label : nullptr});
    };
    // Where one stream is both an output and the scatter target, the scatter has it to itself.
    const bool is_discarded =
        parameter.source.role == typed::Role::Output &&
        (!pass.stores(parameter, memory.leaf) || is_scattered(invocation, storage));
    if (storage == nullptr)
      bind(upload_array(invocation, memory), Backing::Kind::Constants);
    else if (is_discarded)
      bind(runtime.scratch.take(memory.format, {1, 1, 1}).get(), Backing::Kind::Discarded);
    else if (snapshot != nullptr)
      bind(snapshot, Backing::Kind::Snapshot);
    else
      bind(&storage->buffer(memory.leaf), Backing::Kind::Resource);
  }
}

} // namespace brooksim
