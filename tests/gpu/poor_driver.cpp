// A stand-in for libOpenCL.so.1 with one GPU, which has no doubles and no memory left for more than
// a small buffer. It has only the functions that are called before a kernel is built.
#define CL_TARGET_OPENCL_VERSION 120
#pragma GCC visibility push(default)
#include <CL/cl.h>
#pragma GCC visibility pop

#include <array>
#include <cstring>

namespace {

template <class T>
cl_int answer(const T& value, void* place, size_t* size) {
  if (place)
    std::memcpy(place, &value, sizeof value);
  if (size)
    *size = sizeof value;
  return CL_SUCCESS;
}

/// Nobody looks behind a handle.
template <class Handle>
Handle handle() {
  static char object;
  return reinterpret_cast<Handle>(&object);
}

template <class Handle>
cl_int list_one(Handle* handles, cl_uint* count) {
  if (handles)
    *handles = handle<Handle>();
  if (count)
    *count = 1;
  return CL_SUCCESS;
}

} // namespace

cl_int clGetPlatformIDs(cl_uint, cl_platform_id* platforms, cl_uint* num_platforms) {
  return list_one(platforms, num_platforms);
}

cl_int clGetDeviceIDs(cl_platform_id, cl_device_type, cl_uint, cl_device_id* devices,
                      cl_uint* num_devices) {
  return list_one(devices, num_devices);
}

cl_int clGetPlatformInfo(cl_platform_id, cl_platform_info, size_t, void* param_value,
                         size_t* param_value_size_ret) {
  return answer("Poor", param_value, param_value_size_ret);
}

cl_int clGetDeviceInfo(cl_device_id, cl_device_info param_name, size_t, void* param_value,
                       size_t* param_value_size_ret) {
  const auto with = [&](const auto& value) {
    return answer(value, param_value, param_value_size_ret);
  };
  switch (param_name) {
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

cl_context clCreateContext(const cl_context_properties*, cl_uint, const cl_device_id*,
                           void (*)(const char*, const void*, size_t, void*), void*, cl_int*) {
  return handle<cl_context>();
}

cl_command_queue clCreateCommandQueue(cl_context, cl_device_id, cl_command_queue_properties,
                                      cl_int*) {
  return handle<cl_command_queue>();
}

cl_mem clCreateBuffer(cl_context, cl_mem_flags, size_t, void*, cl_int*) { return handle<cl_mem>(); }

cl_int clEnqueueFillBuffer(cl_command_queue, cl_mem, const void*, size_t, size_t, size_t size,
                           cl_uint, const cl_event*, cl_event*) {
  return size > 1024 ? CL_MEM_OBJECT_ALLOCATION_FAILURE : CL_SUCCESS;
}

cl_int clFinish(cl_command_queue) { return CL_SUCCESS; }
cl_int clReleaseMemObject(cl_mem) { return CL_SUCCESS; }
cl_int clReleaseCommandQueue(cl_command_queue) { return CL_SUCCESS; }
cl_int clReleaseContext(cl_context) { return CL_SUCCESS; }
