// Runs one launch: chooses its code, cuts it into tiles and shares them out.
#pragma once

#include "sim/jit/program.h"

namespace brooksim::jit {

void run_launch(Machine& machine, Program& program, const Launch& launch);

} // namespace brooksim::jit
