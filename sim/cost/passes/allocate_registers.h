// Gives each virtual register one of the chip's: the lowest whose channel is free for its whole
// live range. A value that only the next bundle reads needs none. One that dies within its clause
// takes a clause temporary if it can, since those do not count against the wavefronts in flight.
//
// Nothing is spilled, so the count may pass `max_registers`.
#pragma once

#include "sim/cost/code.h"

namespace brooksim::cost {

inline constexpr unsigned clause_temporaries = 4, max_registers = 128 - clause_temporaries;

void allocate_registers(Code& code);

} // namespace brooksim::cost
