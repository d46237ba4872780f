// From IL to the R700's machine code, to learn what it costs. This is our own compiler: AMD's no
// longer runs. docs/cost.md says how near the two come.
#pragma once

#include "sim/chip/chip.h"
#include "sim/cost/code.h"

namespace brooksim::cost {

/// Throws Error if inlining passes its limit.
Code compile(const il::Shader& shader, const Chip& chip);

/// The same blocks, with only what decides the jumps between them, and not scheduled. It takes the
/// same paths when it is run, but is much quicker and often reads no memory.
Code compile_control_flow(const il::Shader& shader);

} // namespace brooksim::cost
