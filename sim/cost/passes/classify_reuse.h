// Guesses, from how each fetch's address follows the thread's position, whether the cache has what
// it asks for. This is our own rough rule: the cache is not simulated.
//
//     a[y][x], a[y][x + 1]    Neighbours: between them, each element comes from memory once
//     a[y][k] * b[k][x]       Line: the threads of a row, or of a column, want the same element
//     a[k]                    All
//     a[2 * x], a[b[x]]       None
#pragma once

#include "sim/cost/code.h"

namespace brooksim::cost {

void classify_reuse(Code& code);

} // namespace brooksim::cost
