// Finds the OpenCL library, and puts its status codes into words.
#include "gpu/opencl.h"

#include "base/diagnostic.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <unistd.h>

namespace brooksim::opencl {
namespace {

constexpr const char* library_name = "libOpenCL.so.1";

struct Library {
  void* handle =
      dlopen(library_name, RTLD_NOW | RTLD_LOCAL); ///< Never closed: drivers leave threads running.
  pid_t process = getpid();
};

const Library& library() {
  static const Library loaded;
  return loaded;
}

std::string_view cause(cl_int status) {
  switch (status) {
  case CL_DEVICE_NOT_AVAILABLE: return "the device is not available";
  case CL_COMPILER_NOT_AVAILABLE: return "the driver has no compiler";
  case CL_MEM_OBJECT_ALLOCATION_FAILURE: return "the device is out of memory";
  case CL_OUT_OF_RESOURCES: return "the device is out of memory or another resource";
  case CL_OUT_OF_HOST_MEMORY: return "the host is out of memory";
  case CL_INVALID_BUFFER_SIZE: return "the device cannot hold a buffer of this size";
  case CL_INVALID_WORK_GROUP_SIZE:
  case CL_INVALID_WORK_ITEM_SIZE: return "the device cannot run this kernel in groups of this size";
  case CL_INVALID_GLOBAL_WORK_SIZE: return "the device cannot run so many instances";
  case CL_INVALID_COMMAND_QUEUE: return "the driver has reset the device";
  default: return "the driver refused the call";
  }
}

} // namespace

bool is_installed() { return library().handle != nullptr; }

bool is_inherited() { return library().process != getpid(); }

void refuse_if_inherited() {
  if (is_inherited())
    throw Error("a forked process cannot use the gpu engine: OpenCL stays with its parent",
                "call exec after fork, or use '--engine sim'");
}

void* find_function(const char* name) {
  void* function = is_installed() ? dlsym(library().handle, name) : nullptr;
  if (!function)
    throw Error(fmt::format("cannot find {} in {}", name, library_name), "install OpenCL 1.2");
  return function;
}

void check(cl_int status, const char* function) {
  if (status != CL_SUCCESS)
    throw Error(fmt::format("OpenCL: {} ({} returned {})", cause(status), function, status),
                "'--engine sim' runs without OpenCL");
}

} // namespace brooksim::opencl
