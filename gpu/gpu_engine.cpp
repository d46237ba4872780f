// The Engine interface over an OpenCL queue. Buffers stay on the device, packed as on the host.
#include "gpu/gpu_engine.h"

#include "gpu/arguments.h"
#include "gpu/probe.h"
#include "gpu/source.h"

#include <algorithm>

namespace brooksim {
namespace {

using opencl::Owned;

constexpr const char* copy_source = R"(
typedef struct { uint extent[3], origin[3], box[3]; } Side;
typedef struct { Side from, to; uint element_size; } Words;

__kernel void copy_box(__global const uchar* from, __global uchar* to, const Words w) {
  ulong source = 0, target = 0;
  for (int axis = 2; axis >= 0; --axis) {
    const ulong i = get_global_id(axis);
    if (i >= w.to.box[axis]) return;
    source = source * w.from.extent[axis] + w.from.origin[axis] +
             i * w.from.box[axis] / w.to.box[axis];
    target = target * w.to.extent[axis] + w.to.origin[axis] + i;
  }
  for (uint i = 0; i < w.element_size; ++i)
    to[target * w.element_size + i] = from[source * w.element_size + i];
}
)";

struct DeviceBuffer : Buffer {
  DeviceBuffer(Numeric format, Extent extent, opencl::Queue& queue)
      : Buffer(format, extent), memory(queue.allocate(size_in_bytes())) {}

  Owned<cl_mem> memory;
};

struct DeviceKernel : Executable {
  core::Kernel kernel;
  std::vector<core::Memory> claimed;
  opencl::Signature signature;
  Owned<cl_kernel> claim, run;
};

cl_mem memory_of(const Buffer& buffer) {
  return static_cast<const DeviceBuffer&>(buffer).memory.get();
}

opencl::Range to_range(const Extent& extent) { return {extent[0], extent[1], extent[2]}; }

class GpuEngine final : public Engine {
public:
  GpuEngine(const OpenClDevice& device, Arithmetic arithmetic)
      : queue_(device), numerics_(arithmetic) {
    // A CPU's compiler makes minimums of selects, and calls a library, in ways that no probe can
    // cover.
    if (arithmetic != Arithmetic::R700 || device.kind != DeviceKind::Gpu)
      return;
    numerics_.device_flushes = true; // The probe is compiled as any kernel would then be.
    try {
      numerics_.device_flushes = !opencl::probe_flushing(*this);
    } catch (const Error&) { // What ails the device is better said of the user's own kernel.
      numerics_.device_flushes = false;
    }
  }

  std::string describe() const override {
    return "OpenCL on " + to_string(queue_.device()) +
           (numerics_.device_flushes ? ", which flushes denormals itself" : "");
  }

  std::unique_ptr<Buffer> allocate(Numeric format, Extent extent) override {
    return std::make_unique<DeviceBuffer>(format, extent, queue_);
  }

  void upload(std::span<const std::byte> from, Buffer& to) override {
    queue_.write(from, memory_of(to));
  }

  void download(const Buffer& from, std::span<std::byte> to) override {
    queue_.read(memory_of(from), to);
  }

  void copy(const Buffer& from, Box source, Buffer& to, Box target) override {
    if (&from != &to && from.extent == to.extent && source.extent == from.extent &&
        target.extent == to.extent) {
      queue_.copy(memory_of(from), memory_of(to), to.size_in_bytes());
      return;
    }
    if (!copy_box_)
      copy_box_.reset(
          opencl::create_kernel(queue_.build(copy_source, Arithmetic::Native).get(), "copy_box"));
    std::vector<std::uint32_t> words;
    for (const Extent& three :
         {from.extent, source.origin, source.extent, to.extent, target.origin, target.extent})
      words.insert(words.end(), three.begin(), three.end());
    words.push_back(size_of(to.format));
    queue_.run(copy_box_.get(), std::array{memory_of(from), memory_of(to)}, words,
               to_range(target.extent));
  }

  std::unique_ptr<Executable> compile(const core::Kernel& kernel) override {
    require_kernel(queue_.device(), kernel);
    const Arithmetic arithmetic = numerics_.arithmetic;
    auto result = std::make_unique<DeviceKernel>();
    result->kernel = opencl::prepare(kernel, arithmetic);
    result->claimed = opencl::claimed_memories(result->kernel, arithmetic);
    result->signature =
        opencl::signature_of(result->kernel, arithmetic, queue_.device().argument_bytes);

    // A kernel keeps its program alive.
    const auto program = queue_.build(
        opencl::to_source(result->kernel, numerics_, result->signature, {kernel, result->kernel}),
        numerics_);
    result->run.reset(opencl::create_kernel(program.get(), "run"));
    if (!result->claimed.empty())
      result->claim.reset(opencl::create_kernel(program.get(), "claim"));
    return result;
  }

  void launch(const Launch& launch) override {
    const auto& executable = static_cast<const DeviceKernel&>(*launch.executable);
    std::vector<cl_mem> buffers;
    for (const Buffer* buffer : launch.buffers)
      buffers.push_back(memory_of(*buffer));
    std::vector<Owned<cl_mem>> claims;
    for (const core::Memory memory : executable.claimed) {
      const Buffer& target = *launch.buffers[core::index(memory)];
      claims.push_back(
          queue_.allocate(volume(target.extent) * target.format.width * sizeof(cl_uint)));
      buffers.push_back(claims.back().get());
    }

    const std::size_t group_size = executable.kernel.group_size;
    const opencl::Range range = group_size > 0 ? opencl::Range{launch.groups * group_size, 1, 1}
                                               : to_range(launch.domain.extent);
    opencl::Arguments arguments(queue_, executable.signature, buffers,
                                opencl::launch_words(executable.kernel, launch));
    if (executable.claim)
      queue_.run(executable.claim.get(), arguments.buffers(), arguments.words(), range, group_size);
    queue_.run(executable.run.get(), arguments.buffers(), arguments.words(), range, group_size);
    arguments.copy_back();
  }

  void reduce(const Reduction& reduction) override {
    reduce_by_passes(*this, *reduction.executable, reduction);
  }

private:
  opencl::Queue queue_;
  opencl::Numerics numerics_;
  Owned<cl_kernel> copy_box_; ///< Built when it is first needed.
};

} // namespace

std::unique_ptr<Engine> make_gpu_engine(std::string_view device, Arithmetic arithmetic) {
  std::vector<OpenClDevice> devices = opencl_devices();
  for (;;) {
    const OpenClDevice chosen = choose_device(devices, device);
    try {
      require_arithmetic(chosen, arithmetic);
      return std::make_unique<GpuEngine>(chosen, arithmetic);
    } catch (const Error& error) {
      // A number means one device, but a kind means the first of that kind that works.
      std::erase_if(devices, [&](const OpenClDevice& other) { return other.id == chosen.id; });
      if ((device != "gpu" && device != "cpu") ||
          std::ranges::count(devices, chosen.kind, &OpenClDevice::kind) == 0)
        throw;
      report_skipped(chosen.name, error);
    }
  }
}

} // namespace brooksim
