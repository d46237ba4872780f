// One OpenCL device with its context and its queue: buffers and kernels, and nothing of Brook+.
//
// Commands run in order. All but `allocate` and `copy` wait for the device.
#pragma once

#include "gpu/device.h"
#include "gpu/numerics.h"
#include "gpu/opencl.h"

namespace brooksim::opencl {

using Range = std::array<std::size_t, 3>;

class Queue {
public:
  explicit Queue(OpenClDevice device);
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;
  ~Queue();

  const OpenClDevice& device() const { return device_; }

  /// Full of zeros.
  Owned<cl_mem> allocate(std::size_t bytes);
  void write(std::span<const std::byte> from, cl_mem to);
  void read(cl_mem from, std::span<std::byte> to);
  void copy(cl_mem from, cl_mem to, std::size_t bytes, std::size_t from_offset = 0,
            std::size_t to_offset = 0);

  /// Throws Error with the compiler's log.
  Owned<cl_program> build(const std::string& source, Numerics numerics);

  /// The kernel takes `buffers`, then any `words` by value. `range` is rounded up to whole groups,
  /// of `group_size` or, for 0, of a shape that suits the device.
  void run(cl_kernel kernel, std::span<const cl_mem> buffers, std::span<const std::uint32_t> words,
           Range range, std::size_t group_size = 0);

  void finish();

private:
  Range group_shape(cl_kernel kernel, const Range& range) const;

  OpenClDevice device_;
  Range largest_shape_{};
  Owned<cl_context> context_;
  Owned<cl_command_queue> queue_;
};

} // namespace brooksim::opencl
