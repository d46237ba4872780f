// OpenCL 1.2, loaded at run time, with every call checked and every handle owned.
//
// Linking to the library, as the Khronos C++ bindings do, would stop brooksim and every program
// that uses libbrook from starting where OpenCL is not installed. Only gpu/*.cpp include this file.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <memory>
#include <string>
#include <type_traits>

namespace brooksim::opencl {

/// Whether the library is there. If not, calling any function below throws Error.
bool is_installed();

/// Whether this process was forked after the library was loaded. It then has the driver's state
/// without its threads, and would wait for them for ever, so any function below throws Error.
bool is_inherited();
void refuse_if_inherited();

void* find_function(const char* name);

/// Throws Error, naming the function and the cause, unless `status` is success.
void check(cl_int status, const char* function);

/// An OpenCL function, found when it is first called.
template <class Type, const char* Name>
struct Function {
  /// For the few callers that expect certain failures.
  static Type* unchecked() {
    refuse_if_inherited();
    static auto* const pointer = reinterpret_cast<Type*>(find_function(Name));
    return pointer;
  }

  /// A function that creates an object reports through its last parameter, which is left out here.
  template <class... Arguments>
  auto operator()(Arguments... arguments) const {
    if constexpr (std::is_invocable_v<Type, Arguments...>) {
      // NOLINTNEXTLINE(bugprone-multi-level-implicit-pointer-conversion): OpenCL takes any `void*`
      check(unchecked()(arguments...), Name);
    } else {
      cl_int status = CL_SUCCESS;
      auto* object = unchecked()(arguments..., &status);
      check(status, Name);
      return object;
    }
  }
};

#define BROOKSIM_OPENCL(ours, theirs)                                                              \
  inline constexpr char ours##_name[] = #theirs;                                                   \
  inline constexpr Function<decltype(theirs), ours##_name> ours

BROOKSIM_OPENCL(get_platforms, clGetPlatformIDs);
BROOKSIM_OPENCL(get_platform_info, clGetPlatformInfo);
BROOKSIM_OPENCL(get_devices, clGetDeviceIDs);
BROOKSIM_OPENCL(get_device_info, clGetDeviceInfo);
BROOKSIM_OPENCL(create_context, clCreateContext);
BROOKSIM_OPENCL(release_context, clReleaseContext);
BROOKSIM_OPENCL(create_queue, clCreateCommandQueue);
BROOKSIM_OPENCL(release_queue, clReleaseCommandQueue);
BROOKSIM_OPENCL(finish, clFinish);
BROOKSIM_OPENCL(create_buffer, clCreateBuffer);
BROOKSIM_OPENCL(release_buffer, clReleaseMemObject);
BROOKSIM_OPENCL(get_buffer_info, clGetMemObjectInfo);
BROOKSIM_OPENCL(fill_buffer, clEnqueueFillBuffer);
BROOKSIM_OPENCL(write_buffer, clEnqueueWriteBuffer);
BROOKSIM_OPENCL(read_buffer, clEnqueueReadBuffer);
BROOKSIM_OPENCL(copy_buffer, clEnqueueCopyBuffer);
BROOKSIM_OPENCL(create_program, clCreateProgramWithSource);
BROOKSIM_OPENCL(release_program, clReleaseProgram);
BROOKSIM_OPENCL(build_program, clBuildProgram);
BROOKSIM_OPENCL(get_build_info, clGetProgramBuildInfo);
BROOKSIM_OPENCL(create_kernel, clCreateKernel);
BROOKSIM_OPENCL(release_kernel, clReleaseKernel);
BROOKSIM_OPENCL(get_kernel_info, clGetKernelWorkGroupInfo);
BROOKSIM_OPENCL(set_argument, clSetKernelArg);
BROOKSIM_OPENCL(run_kernel, clEnqueueNDRangeKernel);

#undef BROOKSIM_OPENCL

/// For destructors, which have nobody to tell of a failure. What a forked process inherited is its
/// parent's, and is left alone.
template <class Call, class Handle>
void clean_up(Call call, Handle handle) {
  if (!is_inherited())
    call.unchecked()(handle);
}

struct Release {
  void operator()(cl_context context) const { clean_up(release_context, context); }
  void operator()(cl_command_queue queue) const { clean_up(release_queue, queue); }
  void operator()(cl_mem memory) const { clean_up(release_buffer, memory); }
  void operator()(cl_program program) const { clean_up(release_program, program); }
  void operator()(cl_kernel kernel) const { clean_up(release_kernel, kernel); }
};

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Release>;

/// The answer of a `get_..._info` function about `subject`.
template <class T, class Query, class... Subject>
T ask(Query query, Subject... subject) {
  if constexpr (std::is_same_v<T, std::string>) {
    std::size_t size = 0;
    query(subject..., std::size_t{0}, nullptr, &size);
    std::string text(size, '\0');
    query(subject..., size, text.data(), nullptr);
    text.erase(text.find_last_not_of(std::string_view(" \n\0", 3)) + 1);
    return text;
  } else {
    T answer{};
    query(subject..., sizeof answer, &answer, nullptr);
    return answer;
  }
}

} // namespace brooksim::opencl
