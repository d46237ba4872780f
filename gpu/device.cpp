// Asks OpenCL for its devices, and checks them against what a program needs.
#include "gpu/device.h"

#include "gpu/opencl.h"
#include "gpu/source.h"

#include <CL/cl_ext.h>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace brooksim {
namespace {

using opencl::ask;

/// Calls a function that lists handles. It answers `none` instead of giving an empty list.
template <class Handle, class List, class... Subject>
std::vector<Handle> list_all(List list, const char* name, cl_int none, Subject... subject) {
  cl_uint count = 0;
  const cl_int status = list.unchecked()(subject..., 0, nullptr, &count);
  if (status == none)
    return {};
  opencl::check(status, name);
  std::vector<Handle> handles(count);
  if (count > 0)
    list(subject..., count, handles.data(), nullptr);
  return handles;
}

OpenClDevice examine(const std::string& platform, cl_device_id id) {
  constexpr auto info = opencl::get_device_info;
  constexpr cl_device_fp_config ieee =
      CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
  if (!ask<cl_bool>(info, id, CL_DEVICE_AVAILABLE))
    throw Error("it is not available");
  if (!ask<cl_bool>(info, id, CL_DEVICE_COMPILER_AVAILABLE))
    throw Error("its driver has no compiler");
  const auto type = ask<cl_device_type>(info, id, CL_DEVICE_TYPE);
  return {
      .id = id,
      .kind = type & CL_DEVICE_TYPE_CPU   ? DeviceKind::Cpu
              : type & CL_DEVICE_TYPE_GPU ? DeviceKind::Gpu
                                          : DeviceKind::Other,
      .name = ask<std::string>(info, id, CL_DEVICE_NAME),
      .platform = platform,
      .driver = ask<std::string>(info, id, CL_DRIVER_VERSION),
      .memory = ask<cl_ulong>(info, id, CL_DEVICE_GLOBAL_MEM_SIZE),
      .largest_buffer = ask<cl_ulong>(info, id, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
      .shared_memory = ask<cl_ulong>(info, id, CL_DEVICE_LOCAL_MEM_SIZE),
      .largest_group = ask<std::size_t>(info, id, CL_DEVICE_MAX_WORK_GROUP_SIZE),
      .argument_bytes = ask<std::size_t>(info, id, CL_DEVICE_MAX_PARAMETER_SIZE),
      .has_doubles = ask<cl_uint>(info, id, CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE) != 0,
      .has_ieee_floats =
          (ask<cl_device_fp_config>(info, id, CL_DEVICE_SINGLE_FP_CONFIG) & ieee) == ieee,
  };
}

void add_devices(cl_platform_id platform, std::vector<OpenClDevice>& devices) {
  const auto name = ask<std::string>(opencl::get_platform_info, platform, CL_PLATFORM_NAME);
  for (auto* id : list_all<cl_device_id>(opencl::get_devices, opencl::get_devices_name,
                                         CL_DEVICE_NOT_FOUND, platform, CL_DEVICE_TYPE_ALL))
    try {
      devices.push_back(examine(name, id));
    } catch (const Error& error) {
      report_skipped(fmt::format("a device of the OpenCL platform '{}'", name), error);
    }
}

constexpr const char* install_pocl =
    "'--device cpu' runs OpenCL on the CPU, once PoCL is installed (Debian: pocl-opencl-icd)";
constexpr const char* try_another = "'brooksim devices' lists the devices for '--device'; "
                                    "'--engine sim' runs without OpenCL";

} // namespace

std::vector<OpenClDevice> opencl_devices() {
  std::vector<OpenClDevice> devices;
  if (!opencl::is_installed())
    return devices;
  for (auto* platform : list_all<cl_platform_id>(opencl::get_platforms, opencl::get_platforms_name,
                                                 CL_PLATFORM_NOT_FOUND_KHR))
    try {
      add_devices(platform, devices);
    } catch (const Error& error) {
      report_skipped("an OpenCL platform", error);
    }
  return devices;
}

void report_skipped(std::string_view what, const Error& error) {
  report(Diagnostic{.severity = Severity::Warning,
                    .message = fmt::format("skipping {}: {}", what, error.diagnostic().message)});
}

std::string to_string(const OpenClDevice& device) {
  const char* kind = device.kind == DeviceKind::Gpu   ? "GPU"
                     : device.kind == DeviceKind::Cpu ? "CPU"
                                                      : "accelerator";
  return fmt::format("{} ({}; {}, driver {})", device.name, kind, device.platform, device.driver);
}

const OpenClDevice& choose_device(std::span<const OpenClDevice> devices, std::string_view choice) {
  const auto cpu = std::ranges::find(devices, DeviceKind::Cpu, &OpenClDevice::kind);
  const auto gpu = std::ranges::find(devices, DeviceKind::Gpu, &OpenClDevice::kind);
  if (choice == "gpu") {
    if (gpu == devices.end())
      throw Error("OpenCL finds no GPU",
                  cpu == devices.end() ? install_pocl
                                       : fmt::format("'--device cpu' runs on {}", to_string(*cpu)));
    return *gpu;
  }
  if (choice == "cpu") {
    if (cpu == devices.end())
      throw Error("OpenCL finds no CPU device", install_pocl);
    return *cpu;
  }
  std::size_t index = 0;
  const auto [end, error] = std::from_chars(choice.begin(), choice.end(), index);
  if (error != std::errc{} || end != choice.end() || index >= devices.size())
    throw Error(fmt::format("there is no OpenCL device '{}'", choice),
                "'--device' takes gpu, cpu or an index from 'brooksim devices'");
  return devices[index];
}

void require_arithmetic(const OpenClDevice& device, Arithmetic arithmetic) {
  if (arithmetic == Arithmetic::Exact)
    throw Error("the gpu engine has no exact arithmetic", "use '--engine interp --arith exact'");
  if (arithmetic == Arithmetic::R700 && !device.has_ieee_floats)
    throw Error(fmt::format("{} cannot round float division and square roots correctly, which the "
                            "r700 arithmetic is built on",
                            device.name),
                "'--arith native' uses the device's own arithmetic");
}

void require_kernel(const OpenClDevice& device, const core::Kernel& kernel) {
  const auto refuse = [&](const std::string& lack) {
    throw Error(kernel.location, fmt::format("kernel '{}' {}", kernel.name, lack), try_another);
  };
  if (!device.has_doubles && opencl::uses_doubles(kernel))
    refuse(fmt::format("uses doubles, which {} does not have", device.name));
  if (kernel.group_size > device.largest_group)
    refuse(fmt::format("has groups of {}, and {} allows {}", kernel.group_size, device.name,
                       device.largest_group));
  for (const core::MemoryInfo& memory : kernel.memories)
    if (const auto size = memory.shared_length * size_of(memory.format);
        size > device.shared_memory)
      refuse(fmt::format("needs {} bytes of shared memory, and {} has {}", size, device.name,
                         device.shared_memory));
}

} // namespace brooksim
