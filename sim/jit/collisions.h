// Proves, when it can, that the order of a launch's instances does not matter to its scatter.
#pragma once

#include "sim/runtime/engine.h"

namespace brooksim::jit {

/// False only if no cell of the Scatter memory is touched by two instances of this launch, whose
/// positions are all different and lie in `positions`. `kernel` has been through split_variables().
bool may_collide(const core::Kernel& kernel, const Launch& launch, const Box& positions);

} // namespace brooksim::jit
