// The OpenCL calls behind a Queue.
#include "gpu/queue.h"

#include "gpu/source.h"

#include "base/diagnostic.h"
#include "base/geometry.h"

#include <fmt/format.h>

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
Queue::~Queue() { clean_up(opencl::finish, queue_.get()); }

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

void Queue::copy(cl_mem from, cl_mem to, std::size_t bytes, std::size_t from_offset,
                 std::size_t to_offset) {
  copy_buffer(queue_.get(), from, to, from_offset, to_offset, bytes, 0, nullptr, nullptr);
}

Owned<cl_program> Queue::build(const std::string& source, Numerics numerics) {
  const char* text = source.c_str();
  Owned<cl_program> program(create_program(context_.get(), 1, &text, nullptr));
  std::string options = build_options(numerics);
  // The optimiser of PoCL 6.0 aborts on some kernels, and moves code across the barriers of others.
  if (device_.platform == "Portable Computing Language" && device_.driver.starts_with("6.0"))
    options += " -cl-opt-disable";
  const cl_int status =
      build_program.unchecked()(program.get(), 1, &device_.id, options.c_str(), nullptr, nullptr);
  if (status == CL_BUILD_PROGRAM_FAILURE)
    throw Error(fmt::format(
        "the OpenCL compiler of {} failed:\n{}", device_.name,
        ask<std::string>(get_build_info, program.get(), device_.id, CL_PROGRAM_BUILD_LOG)));
  check(status, build_program_name);
  return program;
}

/// PoCL compiles a kernel anew for each shape, so most ranges get one of two. Only a range so thin
/// that those would mostly lie outside it gets a shape of its own.
Range Queue::group_shape(cl_kernel kernel, const Range& range) const {
  const std::size_t items = std::min<std::size_t>(
      256, ask<std::size_t>(get_kernel_info, kernel, device_.id, CL_KERNEL_WORK_GROUP_SIZE));
  const bool flat = range[1] == 1;
  const std::size_t width = std::min({flat ? items : 32, items, largest_shape_[0]});
  Range shape{width, flat ? 1 : std::min(items / width, largest_shape_[1]), 1};

  constexpr std::size_t negligible = 4096; // Idle work-items. An estimate: 16 whole groups.
  const std::size_t wanted = range[0] * range[1] * range[2];
  const std::size_t launched =
      round_up(range[0], shape[0]) * round_up(range[1], shape[1]) * range[2];
  if (launched <= std::max(2 * wanted, negligible))
    return shape;
  for (std::size_t axis = 0, left = items; axis < shape.size(); left /= shape[axis++])
    shape[axis] = std::min({range[axis], left, largest_shape_[axis]});
  return shape;
}

void Queue::run(cl_kernel kernel, std::span<const cl_mem> buffers,
                std::span<const std::uint32_t> words, Range range, std::size_t group_size) {
  if (std::ranges::count(range, 0) > 0)
    return;
  cl_uint position = 0;
  for (const cl_mem& buffer : buffers)
    set_argument(kernel, position++, sizeof(cl_mem), static_cast<const void*>(&buffer));
  if (!words.empty())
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
