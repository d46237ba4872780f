// The OpenCL calls behind a Queue.
#include "gpu/queue.h"

#include "grammar/diagnostic.h"
#include "sim/runtime/shape.h"

#include <fmt/core.h>

#include <algorithm>

namespace brooksim::opencl {

Queue::Queue(OpenClDevice device)
    : device_(std::move(device)),
      context_(create_context(nullptr, 1, &device_.id, nullptr, nullptr)),
      queue_(create_queue(context_.get(), device_.id, 0)) {
  std::vector<std::size_t> sides(
      ask<cl_uint>(get_device_info, device_.id, CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS));
  get_device_info(device_.id, CL_DEVICE_MAX_WORK_ITEM_SIZES, sides.size() * sizeof sides[0],
                  sides.data(), nullptr);
  sides.resize(largest_shape_.size(), 1);
  std::ranges::copy(sides, largest_shape_.begin());
}

// NOLINTNEXTLINE(bugprone-exception-escape): a library that made a queue has clFinish
Queue::~Queue() { opencl::finish.unchecked()(queue_.get()); }

Owned<cl_mem> Queue::allocate(std::size_t bytes) {
  const cl_uint4 zeros{};
  const std::size_t size = round_up(std::max<std::size_t>(bytes, 1), sizeof zeros);
  if (size > device_.largest_buffer)
    throw Error(fmt::format("{} is out of memory: {} bytes are needed in one piece, and its "
                            "largest buffer has {}",
                            device_.name, bytes, device_.largest_buffer),
                "'--engine sim' uses the host's memory");
  Owned<cl_mem> buffer(create_buffer(context_.get(), CL_MEM_READ_WRITE, size, nullptr));
  // Drivers allocate on first use, so this is also where a full device shows.
  fill_buffer(queue_.get(), buffer.get(), &zeros, sizeof zeros, 0, size, 0, nullptr, nullptr);
  return buffer;
}

void Queue::write(std::span<const std::byte> from, cl_mem to) {
  write_buffer(queue_.get(), to, CL_TRUE, 0, from.size(), from.data(), 0, nullptr, nullptr);
}

void Queue::read(cl_mem from, std::span<std::byte> to) {
  read_buffer(queue_.get(), from, CL_TRUE, 0, to.size(), to.data(), 0, nullptr, nullptr);
}

void Queue::copy(cl_mem from, cl_mem to, std::size_t bytes) {
  copy_buffer(queue_.get(), from, to, 0, 0, bytes, 0, nullptr, nullptr);
}

Owned<cl_program> Queue::build(const std::string& source, Arithmetic arithmetic) {
  const char* text = source.c_str();
  Owned<cl_program> program(create_program(context_.get(), 1, &text, nullptr));
  // Without -w, some drivers print their warnings on the program's stderr.
  const char* options = arithmetic == Arithmetic::R700
                            ? "-cl-std=CL1.2 -w -cl-fp32-correctly-rounded-divide-sqrt"
                            : "-cl-std=CL1.2 -w";
  const cl_int status =
      build_program.unchecked()(program.get(), 1, &device_.id, options, nullptr, nullptr);
  if (status == CL_BUILD_PROGRAM_FAILURE)
    throw Error(fmt::format(
        "the OpenCL compiler of {} failed:\n{}", device_.name,
        ask<std::string>(get_build_info, program.get(), device_.id, CL_PROGRAM_BUILD_LOG)));
  check(status, build_program_name);
  return program;
}

/// Only two shapes are used, because PoCL compiles a kernel anew for each.
Range Queue::group_shape(cl_kernel kernel, const Range& range) const {
  const std::size_t items = std::min<std::size_t>(
      256, ask<std::size_t>(get_kernel_info, kernel, device_.id, CL_KERNEL_WORK_GROUP_SIZE));
  const bool flat = range[1] == 1;
  const std::size_t width = std::min({flat ? items : 32, items, largest_shape_[0]});
  return {width, flat ? 1 : std::min(items / width, largest_shape_[1]), 1};
}

void Queue::run(cl_kernel kernel, std::span<const cl_mem> buffers,
                std::span<const std::uint32_t> words, Range range, std::size_t group_size) {
  if (std::ranges::count(range, 0) > 0)
    return;
  cl_uint position = 0;
  for (const cl_mem& buffer : buffers)
    set_argument(kernel, position++, sizeof(cl_mem), static_cast<const void*>(&buffer));
  set_argument(kernel, position, words.size_bytes(), words.data());

  const Range group = group_size > 0 ? Range{group_size, 1, 1} : group_shape(kernel, range);
  std::ranges::transform(range, group, range.begin(), round_up);
  run_kernel(queue_.get(), kernel, 3, nullptr, range.data(), group.data(), 0, nullptr, nullptr);
  // So a failure or a time-out is blamed on its own launch. Besides, PoCL compiles on other
  // threads, and crashes if the program exits while they are at it.
  finish();
}

void Queue::finish() { opencl::finish(queue_.get()); }

} // namespace brooksim::opencl
