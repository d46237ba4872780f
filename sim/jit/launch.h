// Runs one launch: has it planned, and shares out its tiles.
#pragma once

#include "sim/jit/prepared_kernel.h"

namespace brooksim::jit {

void run_launch(Resources& resources, PreparedKernel& prepared, const Launch& launch);

} // namespace brooksim::jit
