// The arguments of one launch, laid out on the device as the kernel's Signature wants them.
#pragma once

#include "gpu/queue.h"
#include "gpu/signature.h"

#include <map>
#include <vector>

namespace brooksim::opencl {

class Arguments {
public:
  /// `buffers` has one for each of the signature's. Those that it pools are copied.
  Arguments(Queue& queue, const Signature& signature, std::span<const cl_mem> buffers,
            std::vector<std::uint32_t> words);

  std::span<const cl_mem> buffers() const { return buffers_; }
  std::span<const std::uint32_t> words() const { return words_; }

  /// After the launch, copies what it may have written in the pool to where that belongs.
  void copy_back();

private:
  struct Copy {
    std::size_t offset, size;
    bool is_written = false;
  };

  Queue& queue_;
  std::vector<cl_mem> buffers_;
  std::vector<std::uint32_t> words_;
  std::map<cl_mem, Copy> copies_; ///< A buffer that is bound twice has only one.
  Owned<cl_mem> pool_, word_buffer_;
};

} // namespace brooksim::opencl
