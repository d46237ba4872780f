// Starting and stopping, and the devices.
#include "sdk/cal/library/driver.h"

#include "sdk/cal/targets.h"
#include "sdk/process/no_teardown.h"

#include <algorithm>
#include <utility>

namespace brooksim::cal {
namespace {

constexpr unsigned megabyte_shift = 20;

void require_ordinal(Driver& driver, CALuint ordinal) {
  if (const unsigned count = driver.session.device().card_count(); ordinal >= count)
    fail(CAL_RESULT_ERROR, "there is no device {}: there are {}, and --cards gives more", ordinal,
         count);
}

const Chip& chip_in(const Driver& driver) { return driver.session.options().profile.chip; }

/// In bytes. Programs size their work by it, and some allocate until they are refused, so here a
/// card has a size even without `--vram-size`.
std::uint64_t local_memory(Driver& driver, unsigned card) {
  const std::uint64_t given = driver.session.device().card(card).capacity();
  return given != 0 ? given
                    : std::uint64_t{attributes_of(chip_in(driver)).localRAM} << megabyte_shift;
}

std::uint64_t free_local_memory(Driver& driver, unsigned card) {
  const std::uint64_t size = local_memory(driver, card);
  return size - std::min(size, driver.session.device().card(card).bytes_in_use());
}

/// Writes as much of the struct as the caller's header has.
template <class Struct>
void give_sized(Struct all, Struct* result, std::string_view name) {
  all.struct_size = required(result, name).struct_size;
  if (all.struct_size <= sizeof all.struct_size)
    fail(CAL_RESULT_INVALID_PARAMETER, "set {}.struct_size to the size of the struct", name);
  std::memcpy(result, &all, std::min<std::size_t>(all.struct_size, sizeof all));
}

void close_device(Driver& driver, CALdevice device) {
  driver.devices.erase(device);
  for (auto next = driver.contexts.all.begin(); next != driver.contexts.all.end();)
    if (const auto& [handle, context] = *next++; context.device == device)
      destroy_context(driver, handle);
  if (is_exiting()) // An OpenCL driver may be gone by now.
    return;
  std::erase_if(driver.resources.all, [&](const auto& entry) {
    return entry.second.owner == device && entry.second.mems == 0;
  });
}

} // namespace

Driver& driver() {
  static Driver& instance = *[] {
    const AdoptedLibraries opencl_drivers;
    return new Driver{process_session({})};
  }();
  return instance;
}

void require_local_memory(Driver& driver, unsigned card, std::uint64_t bytes) {
  if (const std::uint64_t room = free_local_memory(driver, card); bytes > room)
    fail(CAL_RESULT_ERROR,
         "the resource needs {} bytes, and the card has only {} free; --vram-size gives more",
         bytes, room);
}

void explain_failure(const Driver& driver) {
  // Runtimes free all that they hold after calShutdown, which is no mistake worth a line.
  if (const Options& options = driver.session.options();
      options.explain && !options.json && !is_exiting())
    report({Severity::Note, {}, last_error.data()});
}

} // namespace brooksim::cal

using namespace brooksim::cal;

CALresult calInit() {
  const auto start = [](Driver& driver) {
    if (std::exchange(driver.is_initialized, true))
      fail(CAL_RESULT_ALREADY, "CAL is initialized already");
  };
  return driver_call(__func__, start, /*needs_init=*/false);
}

CALresult calShutdown() {
  return driver_call(__func__, [](Driver& driver) {
    driver.is_initialized = false;
    while (!driver.devices.all.empty())
      close_device(driver, driver.devices.all.begin()->first);
    if (!brooksim::is_exiting())
      driver.resources.all.clear();
  });
}

CALresult calGetVersion(CALuint* major, CALuint* minor, CALuint* imp) {
  return checked_call(__func__, [&] { get_version(major, minor, imp); });
}

const CALchar* calGetErrorString() { return last_error.data(); }

CALresult calDeviceGetCount(CALuint* count) {
  return driver_call(__func__, [&](Driver& driver) {
    required(count, "count") = driver.session.device().card_count();
  });
}

CALresult calDeviceGetInfo(CALdeviceinfo* info, CALuint ordinal) {
  return driver_call(__func__, [&](Driver& driver) {
    require_ordinal(driver, ordinal);
    constexpr CALuint side = brooksim::limits::side;
    required(info, "info") = {target_of(chip_in(driver)), side, side, side};
  });
}

CALresult calDeviceGetAttribs(CALdeviceattribs* attribs, CALuint ordinal) {
  return driver_call(__func__, [&](Driver& driver) {
    require_ordinal(driver, ordinal);
    CALdeviceattribs all = attributes_of(chip_in(driver));
    all.localRAM = local_memory(driver, ordinal) >> megabyte_shift;
    give_sized(all, attribs, "attribs");
  });
}

CALresult calDeviceGetStatus(CALdevicestatus* status, CALdevice device) {
  return driver_call(__func__, [&](Driver& driver) {
    const CALdeviceattribs attributes = attributes_of(chip_in(driver));
    const auto room =
        static_cast<CALuint>(free_local_memory(driver, driver.devices[device]) >> megabyte_shift);
    give_sized(CALdevicestatus{0, room, attributes.uncachedRemoteRAM, attributes.cachedRemoteRAM},
               status, "status");
  });
}

CALresult calDeviceOpen(CALdevice* device, CALuint ordinal) {
  return driver_call(__func__, [&](Driver& driver) {
    CALdevice& result = cleared(device, "device");
    require_ordinal(driver, ordinal);
    for (const auto& [handle, open] : driver.devices.all)
      if (open == ordinal)
        fail(CAL_RESULT_ERROR, "device {} is open already", ordinal);
    driver.devices.all[result = driver.new_handle()] = ordinal;
  });
}

CALresult calDeviceClose(CALdevice device) {
  return driver_call(__func__, [&](Driver& driver) { close_device(driver, device); });
}
