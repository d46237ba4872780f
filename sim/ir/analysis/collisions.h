// Proves, when it can, that the order of a launch's instances does not matter to its scatter.
#pragma once

#include "sim/ir/analysis/launch_values.h"

namespace brooksim::core {

struct ScatterProof {
  bool may_collide; ///< False only if no cell of a Scatter memory is touched by two instances.
  /// Instances above one another touch cells that lie closer than those of instances side by side.
  bool transposes;
  /// The range checks that every instance passes. Lowering puts one before each scatter.
  std::vector<Assumption> passed_checks;
};

/// `kernel` has been through split_variables().
ScatterProof prove_scatter(const Kernel& kernel, const LaunchFacts& launch);

} // namespace brooksim::core
