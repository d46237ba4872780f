// The simulated cards. Each thread has a current device, and its new streams belong to that one.
#ifndef BROOKSIM_DEVICE_H
#define BROOKSIM_DEVICE_H

#include "Abi.h"
#include "ExportDef.h"

namespace brook {

class Device {
public:
  /// "cal" or "cpu". Both run on the engine that BROOKSIM_OPTIONS names.
  const char* getType() const { return _type; }

  /// The graphics interfaces that can share streams with this device: none.
  const char* getBindings() const { return ""; }

  // For libbrook, which makes the devices.
  const char* _type;
  unsigned int _card;
};

/// The devices of a type, which is "cal", "cpu" or "all"; null for any other. The array lasts.
inline Device* getDevices(const char* deviceType, unsigned int* count) {
  return brooksim_get_devices(deviceType, count);
}

/// Makes the first of `devices` this thread's current device. If `oldDeviceCount` is given, returns
/// the devices that were in use.
inline Device* useDevices(Device* devices, unsigned int count, unsigned int* oldDeviceCount) {
  return brooksim_use_devices(devices, count, oldDeviceCount);
}

} // namespace brook

#endif
