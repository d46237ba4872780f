// Proves, when it can, that the order of a launch's instances does not matter to its scatter.
#pragma once

#include "sim/runtime/engine.h"

namespace brooksim::jit {

struct ScatterProof {
  bool may_collide; ///< False only if no cell of the Scatter memory is touched by two instances.
  /// The range checks that every instance passes. Lowering puts one before each scatter.
  std::vector<core::Value> passed_checks;
};

/// For a launch whose positions are all different and lie in `positions`. `kernel` has been through
/// split_variables().
ScatterProof prove_scatter(const core::Kernel& kernel, const Launch& launch, const Box& positions);

} // namespace brooksim::jit
