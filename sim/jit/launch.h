// Runs one launch: chooses its code, cuts it into tiles and shares them out.
#pragma once

#include "sim/jit/prepared_kernel.h"

namespace brooksim::jit {

void run_launch(Resources& resources, PreparedKernel& prepared, const Launch& launch);

} // namespace brooksim::jit
