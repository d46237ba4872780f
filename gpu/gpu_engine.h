// The OpenCL engine, `--engine gpu`: the same kernels on today's hardware.
//
// OpenCL is loaded when one of these functions is first called, so that a machine without it loses
// nothing else.
#pragma once

#include "sim/chip/arithmetic.h"
#include "sim/device/engine.h"

namespace brooksim {

/// `device` is "gpu", "cpu" or an index into opencl_devices(), as `--device` takes it.
/// `arithmetic` is R700 or Native. Throws Error if there is no such device.
std::unique_ptr<Engine> make_gpu_engine(std::string_view device, Arithmetic arithmetic);

} // namespace brooksim
