// Packs each block into bundles and clauses, by list scheduling: of the instructions whose operands
// are ready, those that start the longest chains go first, as many as bundle_rules.h allows.
//
//     MUL %2, %0, %0           0  x: MUL   %2, %0, %0
//     RECIP %3, %1      ->        t: RECIP %3, %1
//     MUL %4, %2, %3           1  x: MUL   %4, PV.x, PS
//
// A slot writes its own channel, so this also chooses the channel of each virtual register.
#pragma once

#include "sim/chip/chip.h"
#include "sim/cost/code.h"

namespace brooksim::cost {

void schedule(Code& code, const Chip& chip);

} // namespace brooksim::cost
