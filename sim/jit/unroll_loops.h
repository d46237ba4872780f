// Writes out short loops whose trips can be counted, such as those over the taps of a filter. Their
// counters then become literals, and most of the arithmetic on indices goes.
#pragma once

#include "sim/model/core.h"

namespace brooksim::jit {

/// `kernel` has been through split_variables(). The result has been through simplify().
core::Kernel unroll_loops(core::Kernel kernel);

} // namespace brooksim::jit
