// Tries whether an engine treats float denormals as the chip does.
#pragma once

#include "sim/device/engine.h"

namespace brooksim::opencl {

/// Runs every primitive on floats, on operands at the edge of the normal range, and compares each
/// bit with sim/ir/op.h. Returns the first that differs, in words, or nothing.
std::optional<std::string> probe_flushing(Engine& engine);

} // namespace brooksim::opencl
