// Instruction selection: from a checked shader to scalar instructions on virtual registers.
//
//     div_zeroop(infinity) r1.xy, r0, cb0[0].x    ->    RECIP_IEEE %2, cb0[0].x
//                                                       MUL_IEEE   %3, %0, %2
//                                                       MUL_IEEE   %4, %1, %2
//
// Calls are inlined. selector.h does the walk, on words.h and builder.h.
#pragma once

#include "sim/cost/code.h"

namespace brooksim::cost {

/// Throws Error if inlining passes its limit.
Code select_instructions(const il::Shader& shader);

} // namespace brooksim::cost
