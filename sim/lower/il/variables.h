// The last steps of lowering, in this order. They give types to the variables of registers.h, which
// start as Ints. Casts keep every bit, so any choice is sound; a good one makes them vanish, lets
// the engines see a float step round a loop, and shows numbers in a trace.
#pragma once

#include "sim/ir/core.h"

namespace brooksim::il {

/// Makes one Double of two variables that hold its halves and are always written together. `words`
/// has the register word of each variable.
///
///   r0.x = low_word(d)                         r0.xy = d
///   r0.y = high_word(d)                  ->    ...
///   ... from_words(read r0.x, read r0.y)       ... read r0.xy
void pair_doubles(core::Kernel& kernel, const std::vector<std::uint32_t>& words);

/// Makes Floats of the variables, constants and selects that only pass floats about.
///
///   r0.x = to_bits(f)                    ->    r0.x = f
///   ... from_bits(read r0.x)                   ... read r0.x
void infer_floats(core::Kernel& kernel);

/// Drops the values that nothing uses, and declares the variables. Those that only a trace reads
/// are merged, one for each name and type.
void declare_variables(core::Kernel& kernel);

} // namespace brooksim::il
