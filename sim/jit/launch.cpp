#include "sim/jit/launch.h"

#include "sim/jit/plan.h"
#include "sim/jit/scatter_sinks.h"

namespace brooksim::jit {
namespace {

/// Nothing prefetches the lines that a transpose writes. At 16 MB, storing past the caches was
/// measured to halve its time.
constexpr std::size_t transpose_worth_streaming = std::size_t{8} << 20;

/// Runs tiles on one thread.
class Runner {
public:
  explicit Runner(const Code& code)
      : entry_(code.entry), frames_(code.frames_size), storage_(code.storage_size) {}

  void run(Tile tile) {
    tile.frames = frames_.data();
    tile.storage = storage_.data();
    entry_(&tile);
  }

private:
  Entry entry_;
  Scratch frames_, storage_;
  FlushToZero mode_;
};

} // namespace

void run_launch(Resources& resources, PreparedKernel& prepared, const Launch& launch) {
  IterationSpace space(prepared.kernel, launch);
  if (space.instances == 0)
    return;
  const LaunchPlan plan = plan_launch(resources, prepared, launch, space);
  const bool has_groups = prepared.kernel.group_size != 0;
  const std::size_t tiles = plan.tiling.count();

  const auto tile = [&](std::size_t number) {
    const Box box = plan.tiling[number];
    return Tile{.views = space.views.data(),
                .constants = launch.constants.data(),
                .box = has_groups ? space.domain : box,
                .interior = plan.interior,
                .gang_size = plan.gang_size,
                .first_group = box.origin[0],
                .groups = box.extent[0]};
  };
  const auto run_tiles = [&](const NextJob& next_job) {
    Runner runner(plan.code);
    while (const auto number = next_job())
      runner.run(tile(*number));
  };
  const auto to_sink = [&] {
    return SinkLaunch{tiles,
                      tile,
                      [&](const Tile& one) { Runner(plan.code).run(one); },
                      launch.buffers,
                      has_groups,
                      resources.options.always_large ? 0 : transpose_worth_streaming,
                      resources.options.paths};
  };

  using Clock = std::chrono::steady_clock;
  const Clock::time_point start = plan.is_large ? Clock::now() : Clock::time_point{};
  switch (plan.order) {
  case Order::Any:
    if (plan.is_large)
      resources.workers.share(tiles, std::ref(run_tiles));
    else
      resources.workers.share_if_slow(tiles, std::ref(run_tiles));
    break;
  case Order::Gangs:
  case Order::Lanes: run_in_order(tiles, std::ref(run_tiles)); break;
  case Order::Transposed: scatter_by_lanes(to_sink(), resources.workers); break;
  case Order::Logged: scatter_through_logs(to_sink(), resources.workers); break;
  case Order::InTurn: scatter_in_turn(to_sink()); break;
  }
  if (plan.is_large)
    prepared.busy += Clock::now() - start;
}

} // namespace brooksim::jit
