#include "sim/runtime/scratch.h"

#include "sim/runtime/resource_pool.h"

#include <algorithm>

namespace brooksim {

std::unique_ptr<Buffer>& Scratch::take(Numeric format, Extent extent) {
  for (Slot& slot : slots_)
    if (!slot.taken && slot.buffer && slot.buffer->format == format &&
        slot.buffer->extent == extent) {
      slot.taken = true;
      return slot.buffer;
    }

  trim();
  const auto vacant = std::ranges::find_if(slots_, [](const Slot& slot) { return !slot.buffer; });
  Slot& slot = vacant != slots_.end() ? *vacant : slots_.emplace_back();
  slot = {engine_.allocate(format, extent), true};
  return slot.buffer;
}

void Scratch::release_all() {
  for (Slot& slot : slots_)
    slot.taken = false;
}

void Scratch::trim() {
  constexpr std::size_t max_idle_buffers = 64;
  std::size_t idle_buffers = 0, idle_bytes = 0;
  for (const Slot& slot : slots_)
    if (!slot.taken && slot.buffer) {
      ++idle_buffers;
      idle_bytes += slot.buffer->size_in_bytes();
    }
  if (idle_bytes > idle_buffer_budget || idle_buffers > max_idle_buffers)
    for (Slot& slot : slots_)
      if (!slot.taken)
        slot.buffer.reset();
}

} // namespace brooksim
