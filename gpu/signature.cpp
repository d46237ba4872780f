#include "gpu/signature.h"

#include <algorithm>

namespace brooksim::opencl {

bool Signature::has_pool() const { return std::ranges::any_of(buffers, &Slot::is_pooled); }

Signature plan_signature(const core::Kernel& kernel, std::span<const core::Memory> claimed,
                         std::size_t words, std::size_t limit) {
  using core::Access;
  constexpr std::size_t pointer_size = 8; // No device has larger ones.

  Signature signature;
  std::vector<Signature::Slot>& buffers = signature.buffers;
  for (std::uint32_t i = 0; i < kernel.memories.size(); ++i)
    if (const Access access = kernel.memories[i].access; access != Access::Shared)
      buffers.push_back({.memory = core::Memory{i},
                         .is_written = access == Access::Output || access == Access::Scatter});
  for (const core::Memory memory : claimed)
    buffers.push_back({.memory = memory, .is_claims = true, .is_written = true});

  signature.words_by_value = buffers.size() * pointer_size + words * sizeof(std::uint32_t) <= limit;
  const std::size_t room = limit / pointer_size;
  if (signature.words_by_value || buffers.size() + 1 <= room)
    return signature;

  // The pool and the words take a pointer each. A copy can stand in for a buffer that is only read.
  // One that is written may be bound twice, so if one must go into the pool, all do.
  std::size_t excess = buffers.size() + 2 - room;
  const std::size_t read_only = std::ranges::count(buffers, false, &Signature::Slot::is_written);
  const bool pools_all = excess > read_only;
  for (Signature::Slot& slot : buffers)
    if (pools_all) {
      slot.is_pooled = true;
    } else if (excess > 0 && !slot.is_written) {
      slot.is_pooled = true;
      --excess;
    }
  return signature;
}

} // namespace brooksim::opencl
