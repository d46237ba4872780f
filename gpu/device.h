// The OpenCL devices of this machine: what each can do, and which one `--device` means.
#pragma once

#include "base/diagnostic.h"
#include "sim/chip/arithmetic.h"

#include <span>

struct _cl_device_id;

namespace brooksim {

enum class DeviceKind { Gpu, Cpu, Other };

struct OpenClDevice {
  _cl_device_id* id = nullptr;
  DeviceKind kind = DeviceKind::Other;
  std::string name, platform, driver;
  std::uint64_t memory = 0, largest_buffer = 0, shared_memory = 0; ///< In bytes.
  std::size_t largest_group = 0;
  std::size_t argument_bytes = 0; ///< What all the arguments of a kernel may take.
  bool has_doubles = false;
  /// Floats have infinities and NaN and round to nearest, in division and square roots too.
  bool has_ieee_floats = false;
};

/// Those of every platform, in the order of `--device INDEX`. Empty if OpenCL is not installed.
/// A platform or device that is broken is left out, with a warning.
std::vector<OpenClDevice> opencl_devices();

/// Warns that `what` is not used, because of `error`.
void report_skipped(std::string_view what, const Error& error);

/// "NVIDIA H100 (GPU; NVIDIA CUDA, driver 550.54)"
std::string to_string(const OpenClDevice& device);

/// `choice` is "gpu", "cpu" or an index. Throws Error, saying what would work.
const OpenClDevice& choose_device(std::span<const OpenClDevice> devices, std::string_view choice);

/// Each throws Error, naming what the device lacks.
void require_arithmetic(const OpenClDevice& device, Arithmetic arithmetic);
void require_kernel(const OpenClDevice& device, const core::Kernel& kernel);

} // namespace brooksim
