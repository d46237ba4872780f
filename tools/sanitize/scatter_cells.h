// The cells of a scatter stream that a program does not determine, for `diff` to count apart.
#pragma once

#include "sim/device/engine.h"

namespace brooksim {

/// A flag for each element of a Scatter memory. Both are empty for a memory of another kind.
struct ScatterCells {
  std::vector<bool> stored;    ///< Some instance stores to it.
  std::vector<bool> contested; ///< The order of instances matters there (see conflicts.h).
};

/// By memory. Call it before `owner`, which holds the launch's buffers, runs the launch. If
/// `kernel` scatters, it is run on the reference engine, on copies; the launch's executable is
/// ignored.
std::vector<ScatterCells> scatter_cells(const core::Kernel& kernel, const Launch& launch,
                                        Engine& owner);

} // namespace brooksim
