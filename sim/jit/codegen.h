// From a kernel to an LLVM module: the loops over a tile, around the body for one gang.
#pragma once

#include "sim/ir/core.h"
#include "sim/jit/calling.h"
#include "sim/jit/ir.h"
#include "sim/jit/paths.h"
#include "sim/jit/target.h"

namespace brooksim::jit {

struct Generated {
  Ref entry;
  std::size_t storage_size; ///< See Tile.
};

/// `kernel` has been through split_variables(). If it has groups but no phases, the gang must be a
/// wavefront.
Generated generate(Ir& ir, const core::Kernel& kernel, const Specialization& specialization,
                   const Target& target, PathCounts* paths);

} // namespace brooksim::jit
