// The runtime as an object, and the handler for running out of memory.
#ifndef BROOKSIM_SYSTEM_RT_H
#define BROOKSIM_SYSTEM_RT_H

#include "Device.h"
#include "ErrorCodes.h"
#include "Formats.h"

#include <new>

// Old programs count on getting these from here.
#include <dlfcn.h>
#include <vector>

typedef void (*MemoryHandler)();

namespace brook {

typedef void* ModuleHandle; ///< What dlopen gives.

inline void setMemoryHandle(MemoryHandler handler) { std::set_new_handler(handler); }

class SystemRT {
public:
  static SystemRT* getInstance() {
    static SystemRT instance;
    return &instance;
  }

  Device* getDevices(const char* deviceType, unsigned int& count) {
    return brooksim_get_devices(deviceType, &count);
  }
  Device* setDevices(Device* devices, unsigned int count, unsigned int* oldDeviceCount) {
    return brooksim_use_devices(devices, count, oldDeviceCount);
  }
  Device* getCurrentDevices(unsigned int& count) { return brooksim_current_devices(&count); }
};

} // namespace brook

#endif
