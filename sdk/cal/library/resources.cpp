// Allocating, mapping and freeing resources.

#include "sdk/cal/formats.h"
#include "sdk/cal/library/driver.h"

namespace brooksim::cal {
namespace {

using Place = Allocation::Place;

struct ResourceRequest {
  Place place;
  Shape shape;
  CALuint format, flags;
  void* memory = nullptr;
  CALuint bytes = 0;
};

CALresource add_resource(Driver& driver, CALdevice device, const ResourceRequest& request) {
  const unsigned card = driver.devices[device];
  const TexelFormat format = texel_format(request.format);
  const Shape& shape = request.shape;
  if (shape.count() == 0 || std::max(shape.sizes[0], shape.sizes[1]) > limits::side)
    fail(CAL_RESULT_ERROR, "a resource cannot be {}: each side is from 1 to {}", to_string(shape),
         limits::side);

  const std::uint64_t bytes = shape.count() * size_of(format.storage);
  if (request.place == Place::Local)
    require_local_memory(driver, card, bytes);
  if (request.place == Place::Pinned) {
    required(static_cast<char*>(request.memory), "memory");
    if (request.bytes < bytes)
      fail(CAL_RESULT_INVALID_PARAMETER, "{} elements of {} take {} bytes, and not {}",
           to_string(shape), to_string(format.storage), bytes, request.bytes);
  }
  const CALresource handle = driver.new_handle();
  driver.resources.all.try_emplace(
      handle, device, driver.session.device(),
      Allocation::Description{fmt::format("#{}", ++driver.resources_made), format, shape,
                              request.place, card,
                              (request.flags & CAL_RESALLOC_GLOBAL_BUFFER) != 0,
                              static_cast<std::byte*>(request.memory)});
  return handle;
}

CALresult allocate_resource(const char* function, CALresource* resource, const CALdevice* devices,
                            CALuint count, const ResourceRequest& request) {
  return driver_call(function, [&](Driver& driver) {
    CALresource& result = cleared(resource, "resource");
    if (count == 0)
      fail(CAL_RESULT_INVALID_PARAMETER, "no device is given");
    for (const CALdevice device : std::span(&required(devices, "devices"), count))
      driver.devices[device];
    result = add_resource(driver, devices[0], request);
  });
}

} // namespace

CALresult create_resource_1d(CALresource* resource, CALdevice device, CALvoid* memory,
                             CALuint width, CALformat format, CALuint bytes, CALuint flags) {
  return allocate_resource("calResCreate1D", resource, &device, 1,
                           {Place::Pinned, Shape{width}, number_of(format), flags, memory, bytes});
}

CALresult create_resource_2d(CALresource* resource, CALdevice device, CALvoid* memory,
                             CALuint width, CALuint height, CALformat format, CALuint bytes,
                             CALuint flags) {
  return allocate_resource(
      "calResCreate2D", resource, &device, 1,
      {Place::Pinned, {width, height}, number_of(format), flags, memory, bytes});
}

} // namespace brooksim::cal

using namespace brooksim::cal;

CALresult calResAllocLocal1D(CALresource* resource, CALdevice device, CALuint width,
                             CALformat format, CALuint flags) {
  return allocate_resource(__func__, resource, &device, 1,
                           {Place::Local, brooksim::Shape{width}, number_of(format), flags});
}

CALresult calResAllocLocal2D(CALresource* resource, CALdevice device, CALuint width, CALuint height,
                             CALformat format, CALuint flags) {
  return allocate_resource(__func__, resource, &device, 1,
                           {Place::Local, {width, height}, number_of(format), flags});
}

CALresult calResAllocRemote1D(CALresource* resource, CALdevice* devices, CALuint count,
                              CALuint width, CALformat format, CALuint flags) {
  return allocate_resource(__func__, resource, devices, count,
                           {Place::Remote, brooksim::Shape{width}, number_of(format), flags});
}

CALresult calResAllocRemote2D(CALresource* resource, CALdevice* devices, CALuint count,
                              CALuint width, CALuint height, CALformat format, CALuint flags) {
  return allocate_resource(__func__, resource, devices, count,
                           {Place::Remote, {width, height}, number_of(format), flags});
}

CALresult calResFree(CALresource resource) {
  return driver_call(__func__, [&](Driver& driver) {
    if (driver.resources[resource].mems > 0)
      fail(CAL_RESULT_BUSY, "a context still uses the resource: call calCtxReleaseMem first");
    if (!brooksim::is_exiting()) // An OpenCL driver may be gone by now.
      driver.resources.erase(resource);
  });
}

CALresult calResMap(CALvoid** data, CALuint* pitch, CALresource resource, CALuint /*flags*/) {
  return driver_call(__func__, [&](Driver& driver) {
    cleared(data, "data");
    cleared(pitch, "pitch");
    Allocation& allocation = driver.resources[resource].allocation;
    if (allocation.is_mapped())
      fail(CAL_RESULT_ERROR, "the resource is mapped already");
    *data = allocation.map();
    *pitch = allocation.surface().pitch;
  });
}

CALresult calResUnmap(CALresource resource) {
  return driver_call(__func__, [&](Driver& driver) {
    Allocation& allocation = driver.resources[resource].allocation;
    if (!allocation.is_mapped())
      fail(CAL_RESULT_ERROR, "the resource is not mapped");
    allocation.unmap();
  });
}
