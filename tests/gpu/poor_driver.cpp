// A stand-in for libOpenCL.so.1 with one GPU, which has no doubles and no memory left for more than
// a small buffer. It runs nothing, but holds kernels to 1,024 bytes of arguments, and says on
// stderr how many work-items each launch has.
//
// With POOR_DRIVER_HAS_BROKEN_PARTS set, a broken platform and three broken GPUs come before it.
#define CL_TARGET_OPENCL_VERSION 120
#pragma GCC visibility push(default)
#include <CL/cl.h>
#pragma GCC visibility pop

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>

namespace {

template <class T>
cl_int answer(const T& value, void* place, size_t* size) {
  if (place)
    std::memcpy(place, &value, sizeof value);
  if (size)
    *size = sizeof value;
  return CL_SUCCESS;
}

constexpr size_t argument_limit = 1024, largest_buffer = 32768;

enum class Health { Mute, Unavailable, Busy, Sound };

/// A platform or a device is its health. Nobody looks behind the other handles.
template <class Handle>
Handle handle(Health health = Health::Sound) {
  static char objects[4];
  return reinterpret_cast<Handle>(&objects[static_cast<int>(health)]);
}

template <class Handle>
bool is(Handle object, Health health) {
  return object == handle<Handle>(health);
}

/// The sound one comes last.
template <class Handle>
cl_int list(std::initializer_list<Health> broken, Handle* handles, cl_uint* count) {
  const size_t before = std::getenv("POOR_DRIVER_HAS_BROKEN_PARTS") ? broken.size() : 0;
  if (handles)
    *std::transform(broken.begin(), broken.begin() + before, handles, handle<Handle>) =
        handle<Handle>();
  if (count)
    *count = before + 1;
  return CL_SUCCESS;
}

} // namespace

struct _cl_kernel {
  size_t argument_bytes = 0;
};

cl_int clGetPlatformIDs(cl_uint, cl_platform_id* platforms, cl_uint* num_platforms) {
  return list({Health::Mute}, platforms, num_platforms);
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type, cl_uint, cl_device_id* devices,
                      cl_uint* num_devices) {
  if (is(platform, Health::Mute))
    return CL_OUT_OF_RESOURCES;
  return list({Health::Mute, Health::Unavailable, Health::Busy}, devices, num_devices);
}

cl_int clGetPlatformInfo(cl_platform_id, cl_platform_info, size_t, void* param_value,
                         size_t* param_value_size_ret) {
  return answer("Poor", param_value, param_value_size_ret);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t, void* param_value,
                       size_t* param_value_size_ret) {
  const auto with = [&](const auto& value) {
    return answer(value, param_value, param_value_size_ret);
  };
  if (is(device, Health::Mute))
    return CL_OUT_OF_RESOURCES;
  switch (param_name) {
  case CL_DEVICE_AVAILABLE: return with(cl_bool{!is(device, Health::Unavailable)});
  case CL_DEVICE_COMPILER_AVAILABLE: return with(cl_bool{CL_TRUE});
  case CL_DEVICE_MAX_PARAMETER_SIZE: return with(argument_limit);
  case CL_DEVICE_NAME:
  case CL_DRIVER_VERSION: return with("Poor");
  case CL_DEVICE_TYPE: return with(cl_device_type{CL_DEVICE_TYPE_GPU});
  case CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE: return with(cl_uint{0});
  case CL_DEVICE_SINGLE_FP_CONFIG: return with(~cl_device_fp_config{0});
  case CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS: return with(cl_uint{3});
  case CL_DEVICE_MAX_WORK_ITEM_SIZES: return with(std::array<size_t, 3>{256, 256, 256});
  default: return with(cl_ulong{1} << 30);
  }
}

cl_context clCreateContext(const cl_context_properties*, cl_uint, const cl_device_id* devices,
                           void (*)(const char*, const void*, size_t, void*), void*,
                           cl_int* errcode_ret) {
  *errcode_ret = is(*devices, Health::Busy) ? CL_DEVICE_NOT_AVAILABLE : CL_SUCCESS;
  return handle<cl_context>();
}

cl_command_queue clCreateCommandQueue(cl_context, cl_device_id, cl_command_queue_properties,
                                      cl_int*) {
  return handle<cl_command_queue>();
}

cl_mem clCreateBuffer(cl_context, cl_mem_flags, size_t, void*, cl_int*) { return handle<cl_mem>(); }

cl_int clEnqueueFillBuffer(cl_command_queue, cl_mem, const void*, size_t, size_t, size_t size,
                           cl_uint, const cl_event*, cl_event*) {
  return size > largest_buffer ? CL_MEM_OBJECT_ALLOCATION_FAILURE : CL_SUCCESS;
}

cl_int clGetMemObjectInfo(cl_mem, cl_mem_info, size_t, void* param_value,
                          size_t* param_value_size_ret) {
  return answer(size_t{16}, param_value, param_value_size_ret);
}

cl_int clEnqueueWriteBuffer(cl_command_queue, cl_mem, cl_bool, size_t, size_t, const void*, cl_uint,
                            const cl_event*, cl_event*) {
  return CL_SUCCESS;
}

cl_int clEnqueueReadBuffer(cl_command_queue, cl_mem, cl_bool, size_t, size_t size, void* ptr,
                           cl_uint, const cl_event*, cl_event*) {
  std::memset(ptr, 0, size);
  return CL_SUCCESS;
}

cl_int clEnqueueCopyBuffer(cl_command_queue, cl_mem, cl_mem, size_t, size_t, size_t, cl_uint,
                           const cl_event*, cl_event*) {
  return CL_SUCCESS;
}

cl_program clCreateProgramWithSource(cl_context, cl_uint, const char**, const size_t*, cl_int*) {
  return handle<cl_program>();
}

cl_int clBuildProgram(cl_program, cl_uint, const cl_device_id*, const char*,
                      void (*)(cl_program, void*), void*) {
  return CL_SUCCESS;
}

cl_kernel clCreateKernel(cl_program, const char*, cl_int*) { return new _cl_kernel; }

cl_int clGetKernelWorkGroupInfo(cl_kernel, cl_device_id, cl_kernel_work_group_info, size_t,
                                void* param_value, size_t* param_value_size_ret) {
  return answer(size_t{256}, param_value, param_value_size_ret);
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint arg_index, size_t arg_size, const void*) {
  kernel->argument_bytes = (arg_index == 0 ? 0 : kernel->argument_bytes) + arg_size;
  return kernel->argument_bytes > argument_limit ? CL_INVALID_ARG_SIZE : CL_SUCCESS;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue, cl_kernel, cl_uint, const size_t*,
                              const size_t* global_work_size, const size_t*, cl_uint,
                              const cl_event*, cl_event*) {
  std::fprintf(stderr, "launched %zu work-items\n",
               global_work_size[0] * global_work_size[1] * global_work_size[2]);
  return CL_SUCCESS;
}

cl_int clReleaseKernel(cl_kernel kernel) {
  delete kernel;
  return CL_SUCCESS;
}

cl_int clReleaseProgram(cl_program) { return CL_SUCCESS; }
cl_int clFinish(cl_command_queue) { return CL_SUCCESS; }
cl_int clReleaseMemObject(cl_mem) { return CL_SUCCESS; }
cl_int clReleaseCommandQueue(cl_command_queue) { return CL_SUCCESS; }
cl_int clReleaseContext(cl_context) { return CL_SUCCESS; }
