// Decides how one launch runs: as which variant of its kernel, in what gangs and tiles, and in what
// order. Nothing decided here can change a result.
#pragma once

#include "sim/jit/iteration_space.h"
#include "sim/jit/prepared_kernel.h"
#include "sim/jit/tiling.h"

namespace brooksim::jit {

/// Only a scatter makes the order of instances visible. This is how it is kept.
enum class Order {
  Any,        ///< No two instances meet.
  Transposed, ///< No two meet either. See scatter_by_lanes().
  Gangs,      ///< One gang after another.
  Lanes,      ///< One instance after another.
  Logged,     ///< See scatter_through_logs().
  InTurn,     ///< See scatter_in_turn().
};

struct LaunchPlan {
  const Code& code;
  Order order;
  Tiling tiling; ///< Of the domain, or of the groups as if they were a row.
  Box interior;
  std::uint32_t gang_size;
  bool is_large; ///< Other threads would help.
};

/// Compiles the code if need be, and fits `space` to it. The launch has instances.
LaunchPlan plan_launch(Resources& resources, PreparedKernel& prepared, const Launch& launch,
                       IterationSpace& space);

} // namespace brooksim::jit
