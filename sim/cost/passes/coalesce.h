// Gives the two sides of a move one virtual register, where they are never live at once.
//
//     ADD %5, %1, 1.0    ->    ADD %1, %1, 1.0
//     MOV %1, %5
//
// First it puts the results of each fetch in a group, since they land in one register.
#pragma once

#include "sim/cost/code.h"

namespace brooksim::cost {

void coalesce(Code& code);

} // namespace brooksim::cost
