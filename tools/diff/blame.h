// Names the operation that makes a varied kernel's result differ from the model's.
#pragma once

#include "sim/chip/varied.h"
#include "sim/device/engine.h"
#include "tools/diff/comparison.h"

#include <functional>

namespace brooksim::diff {

/// Makes the launch again, from the same buffers, on this engine and with this in place of its
/// kernel. Returns the number in question.
using Replay = std::function<Number(Engine&, const core::Kernel&)>;

/// The departure that takes the number at least half way from `usual` to `varied`, given those
/// before it in the kernel. Nothing if the model does not give `usual`.
std::optional<Departure> blame(const core::Kernel& kernel, std::uint32_t seed, Number usual,
                               Number varied, const Replay& replay);

} // namespace brooksim::diff
