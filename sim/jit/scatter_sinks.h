// Where the stores of a scatter go when instances may collide, so that the later instance wins.
#pragma once

#include "sim/jit/calling.h"
#include "sim/jit/workers.h"
#include "sim/runtime/engine.h"

namespace brooksim::jit {

/// A launch compiled for Scattering::ToSink, in tiles whose instances follow one another.
struct OrderedLaunch {
  std::size_t tile_count;
  std::function<Tile(std::size_t)> tile;
  std::function<void(const Tile&)> run; ///< On any thread.
  Buffer& target;
  bool has_groups;
};

/// Runs the tiles in parallel, keeping their stores in logs, and then commits the logs in order.
/// The kernel must not load from the target, and a tile must bear being run twice.
void scatter_through_logs(const OrderedLaunch& launch, Workers& workers);

/// Runs one tile after another, and each store takes effect at once.
void scatter_in_turn(const OrderedLaunch& launch);

} // namespace brooksim::jit
