#include "gpu/signature.h"

#include "sim/ir/walk.h"

#include <algorithm>

namespace brooksim::opencl {

using namespace core;

std::size_t buffer_count(const Kernel& kernel) {
  return kernel.memories.size() -
         std::ranges::count(kernel.memories, Access::Shared, &MemoryInfo::access);
}

std::vector<Memory> claimed_memories(const Kernel& kernel, Arithmetic arithmetic) {
  bool reads_scatter = false;
  for_each_statement(kernel.body, [&](const Stmt& stmt) {
    if (const auto* load = std::get_if<Load>(&stmt.node))
      reads_scatter |= kernel.memories[index(load->memory)].access == Access::Scatter;
  });
  std::vector<Memory> memories;
  if (arithmetic == Arithmetic::R700 && !reads_scatter)
    for (std::uint32_t i = 0; i < kernel.memories.size(); ++i)
      if (kernel.memories[i].access == Access::Scatter)
        memories.push_back(Memory{i});
  return memories;
}

bool Signature::has_pool() const { return std::ranges::any_of(buffers, &Slot::is_pooled); }

Signature signature_of(const Kernel& kernel, Arithmetic arithmetic, std::size_t limit) {
  constexpr std::size_t pointer_size = 8; // No device has larger ones.

  Signature signature;
  std::vector<Signature::Slot>& buffers = signature.buffers;
  for (std::uint32_t i = 0; i < kernel.memories.size(); ++i)
    if (const Access access = kernel.memories[i].access; access != Access::Shared)
      buffers.push_back({.memory = Memory{i},
                         .is_written = access == Access::Output || access == Access::Scatter});
  for (const Memory memory : claimed_memories(kernel, arithmetic))
    buffers.push_back({.memory = memory, .is_claims = true, .is_written = true});

  signature.words_by_value =
      buffers.size() * pointer_size + word_count(kernel) * sizeof(std::uint32_t) <= limit;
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

std::size_t constant_word(const Kernel& kernel, std::size_t slot) {
  return extent_word(static_cast<Memory>(buffer_count(kernel))) + 2 * slot;
}

std::size_t word_count(const Kernel& kernel) {
  return constant_word(kernel, kernel.constants.size());
}

std::vector<std::uint32_t> launch_words(const Kernel& kernel, const Launch& launch) {
  std::vector<std::uint32_t> words;
  words.reserve(word_count(kernel));
  const auto append = [&](const Extent& three) {
    words.insert(words.end(), three.begin(), three.end());
  };
  append(launch.domain.origin);
  append(launch.domain.extent);
  for (const Buffer* buffer : launch.buffers)
    append(buffer->extent);
  for (const Bits constant : launch.constants) {
    words.push_back(static_cast<std::uint32_t>(constant));
    words.push_back(static_cast<std::uint32_t>(constant >> 32));
  }
  return words;
}

} // namespace brooksim::opencl
