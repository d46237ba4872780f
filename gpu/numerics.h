// How the OpenCL C that we write computes with reals.
#pragma once

#include "sim/chip/arithmetic.h"

namespace brooksim::opencl {

struct Numerics {
  /// An arithmetic alone suits any device.
  Numerics(Arithmetic arithmetic, bool device_flushes = false)
      : arithmetic(arithmetic), device_flushes(device_flushes) {}

  Arithmetic arithmetic; ///< R700 or Native.
  /// Under R700: float denormals are left to the device, which probe.h has shown to flush as the
  /// chip.
  bool device_flushes;
};

} // namespace brooksim::opencl
