#include "gpu/arguments.h"

#include "base/geometry.h"

namespace brooksim::opencl {

Arguments::Arguments(Queue& queue, const Signature& signature, std::span<const cl_mem> buffers,
                     std::vector<std::uint32_t> words)
    : queue_(queue) {
  std::size_t pool_size = 0;
  for (std::size_t i = 0; i < buffers.size(); ++i) {
    if (!signature.buffers[i].is_pooled) {
      buffers_.push_back(buffers[i]);
      continue;
    }
    const auto size = ask<std::size_t>(get_buffer_info, buffers[i], CL_MEM_SIZE);
    const auto [place, is_new] = copies_.try_emplace(buffers[i], Copy{pool_size, size});
    if (is_new)
      pool_size += round_up(size, Signature::pool_alignment);
    place->second.is_written |= signature.buffers[i].is_written;
    words.push_back(place->second.offset / Signature::pool_alignment);
  }

  if (signature.has_pool()) {
    pool_ = queue.allocate(pool_size);
    for (const auto& [buffer, copy] : copies_)
      queue.copy(buffer, pool_.get(), copy.size, 0, copy.offset);
    buffers_.push_back(pool_.get());
  }
  if (signature.words_by_value) {
    words_ = std::move(words);
  } else {
    const auto bytes = std::as_bytes(std::span(words));
    word_buffer_ = queue.allocate(bytes.size());
    queue.write(bytes, word_buffer_.get());
    buffers_.push_back(word_buffer_.get());
  }
}

void Arguments::copy_back() {
  for (const auto& [buffer, copy] : copies_)
    if (copy.is_written)
      queue_.copy(pool_.get(), buffer, copy.size, copy.offset, 0);
}

} // namespace brooksim::opencl
