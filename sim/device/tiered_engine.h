// Tiered execution: a kernel that is slow to compile starts on an interpreter.
//
// It stays there while that has cost less than compiling would, so a small launch does not wait,
// and a long run loses little. The two engines give the same bits, so the clock decides nothing but
// speed.
#pragma once

#include "sim/device/engine.h"

#include <functional>

namespace brooksim {

/// A guess at how long the fast engine takes to compile a kernel, in seconds.
using CompileTime = std::function<double(const core::Kernel&)>;

/// Both engines are HostEngines, so each can work on the other's buffers.
std::unique_ptr<Engine> make_tiered_engine(std::unique_ptr<Engine> fast,
                                           std::unique_ptr<Engine> interpreter,
                                           CompileTime compile_time);

} // namespace brooksim
