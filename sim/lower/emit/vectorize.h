// Puts back together the vectors that lowering took apart, and gives every word a register.
//
// The scalars of one operator or intrinsic stand side by side, and have one location. Of those, the
// ones that are equally deep in its formula and have one opcode share a register. Neighbours that
// also read the same registers become one instruction.
//
//     log_vec t1, a.x        ->    log_vec r1.xy, a
//     mul_ieee t2, t1, k           mul_ieee r2.xy, r1, k
//     log_vec t3, a.y
//     mul_ieee t4, t3, k
#pragma once

#include "sim/lower/emit/code.h"

namespace brooksim::emit {

/// Afterwards each result is in the place of its word, and the words of a source are all literals,
/// or in one register. Only outside Form::PerPlace may a literal zero stand among those.
void vectorize(Code& code);

} // namespace brooksim::emit
