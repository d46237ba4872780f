// Removes what no export and no jump depends on. Selection leaves much: the places of a vector that
// nothing reads, instructions that were merged into others, and the copies that end each block.
#pragma once

#include "sim/cost/code.h"

namespace brooksim::cost {

void remove_dead_code(Code& code);

} // namespace brooksim::cost
