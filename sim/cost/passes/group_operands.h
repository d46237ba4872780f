// A fetch takes its coordinates from one register, and an export its words, each through a swizzle.
// This puts such operands in a group, and copies those that cannot join it. Then it gives the
// members of every group their channels.
//
//     SAMPLE %7, (%2, cb0[0].x)    ->    MOV    %8, cb0[0].x
//                                        SAMPLE %7, (%2, %8)      %2 and %8 share a register
#pragma once

#include "sim/cost/code.h"

namespace brooksim::cost {

void group_operands(Code& code);

} // namespace brooksim::cost
