// Where the stores of a scatter go when their order matters: to the result, since the later of two
// colliding instances wins, or to the cache.
#pragma once

#include "sim/device/engine.h"
#include "sim/jit/calling.h"
#include "sim/jit/paths.h"
#include "sim/jit/workers.h"

namespace brooksim::jit {

/// A launch compiled for Scattering::ToSink.
struct SinkLaunch {
  std::size_t tile_count;
  std::function<Tile(std::size_t)> tile;
  std::function<void(const Tile&)> run; ///< On any thread.
  std::span<Buffer* const> buffers;     ///< By memory. A struct is scattered to several.
  bool has_groups;
  std::size_t bytes_worth_streaming; ///< Of the buffer that a transpose fills.
  PathCounts* paths;
};

/// Runs the tiles in parallel, keeping their stores in logs, and then commits the logs in order.
/// The tiles' instances must follow one another, the kernel must not load what it scatters, and a
/// tile must bear being run twice.
void scatter_through_logs(const SinkLaunch& launch, Workers& workers);

/// Runs one tile after another, and each store takes effect at once.
void scatter_in_turn(const SinkLaunch& launch);

/// For a transpose, whose lanes each store to a row of their own. Such rows often share one set of
/// the cache, so the stores of many gangs are held back and then made a lane at a time. Instances
/// must not collide, and the kernel must store whole elements and not load them.
void scatter_by_lanes(const SinkLaunch& launch, Workers& workers);

} // namespace brooksim::jit
