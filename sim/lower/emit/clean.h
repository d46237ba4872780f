// Takes out the instructions that selection writes without looking ahead.
#pragma once

#include "sim/lower/emit/code.h"

namespace brooksim::emit {

/// Drops what nothing reads, and a write to a variable that the same straight code writes again.
void remove_dead_code(Code& code);

/// Before vectorize(). Reads a variable itself and not a copy, unless it may change in between.
///
///     mov t, i            ->    iadd u, i, 1
///     iadd u, t, 1
void propagate_copies(Code& code);

/// After vectorize(). Computes a result where it is wanted, if it is only moved there.
///
///     iadd u, i, 1        ->    iadd i, i, 1
///     mov i, u
void coalesce_moves(Code& code);

} // namespace brooksim::emit
