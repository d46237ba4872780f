// The cells of a scatter stream that a program does not determine, for `diff` to count apart.
#pragma once

#include "sim/runtime/engine.h"

namespace brooksim {

/// A flag for each element of a launch's Scatter memory. Both are empty if it has none.
struct ScatterCells {
  std::vector<bool> stored;    ///< Some instance stores to it.
  std::vector<bool> contested; ///< The order of instances matters there (see conflicts.h).
};

/// Call it before `owner`, which holds the launch's buffers, runs the launch. It runs `kernel` on
/// the reference engine, on copies, and ignores the launch's executable.
ScatterCells scatter_cells(const core::Kernel& kernel, const Launch& launch, Engine& owner);

} // namespace brooksim
