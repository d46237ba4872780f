// Gives each meeting of control flow variables of its own: SSA form, spelt in the core language.
//
// A source variable may be the same in all lanes here and differ there, or be a loop's counter in
// one place and its result in another. Once split, each part gets the cheapest code that fits it.
#pragma once

#include "sim/model/core.h"

namespace brooksim::jit {

/// Afterwards a variable is declared just before an If or a Region, and is of one of two sorts:
/// - a *result* is written on each way out of the construct, and read once, just after it;
/// - a *carried* variable is written before a loop and at the end of its body, and read at its top.
core::Kernel split_variables(core::Kernel kernel);

} // namespace brooksim::jit
