#include "tools/sanitize/scatter_cells.h"

#include "interp/kernel/probe.h"
#include "interp/kernel/reference_engine.h"
#include "tools/sanitize/conflicts.h"

#include <algorithm>

namespace brooksim {
namespace {

struct Collector : Probe {
  void dispatch_started(const Dispatch& dispatch) override {
    conflicts.emplace(dispatch.kernel, core::Access::Scatter);
    for (std::size_t memory = 0; memory < dispatch.memories.size(); ++memory)
      if (dispatch.kernel.memories[memory].access == core::Access::Scatter)
        cells[memory].stored = cells[memory].contested =
            std::vector<bool>(volume(dispatch.memories[memory]->extent));
  }

  void executed(const core::Stmt& statement, const Wavefront& wavefront) override {
    const auto* load = std::get_if<core::Load>(&statement.node);
    const auto* store = std::get_if<core::Store>(&statement.node);
    if (!load && !store)
      return;
    ScatterCells& touched = cells[index(load ? load->memory : store->memory)];
    for (const Conflict& conflict : conflicts->record(statement, wavefront))
      touched.contested[wavefront.cells[conflict.lane]] = true;
    if (store && !touched.stored.empty())
      for (const unsigned lane : EachLane{wavefront.active & ~wavefront.outside})
        touched.stored[wavefront.cells[lane]] = true;
  }

  std::optional<Conflicts> conflicts;
  std::vector<ScatterCells> cells;
};

} // namespace

std::vector<ScatterCells> scatter_cells(const core::Kernel& kernel, const Launch& launch,
                                        Engine& owner) {
  Collector collector;
  collector.cells.resize(kernel.memories.size());
  if (std::ranges::count(kernel.memories, core::Access::Scatter, &core::MemoryInfo::access) == 0)
    return std::move(collector.cells);
  const auto engine = make_reference_engine(Arithmetic::R700, {&collector});
  const auto executable = engine->compile(kernel);

  std::vector<std::unique_ptr<Buffer>> copies;
  std::vector<Buffer*> buffers;
  for (const Buffer* original : launch.buffers) {
    copies.push_back(engine->allocate(original->format, original->extent));
    buffers.push_back(copies.back().get());
    owner.download(*original,
                   {static_cast<HostBuffer*>(buffers.back())->data(), original->size_in_bytes()});
  }

  Launch replay = launch;
  replay.executable = executable.get();
  replay.buffers = buffers;
  engine->launch(replay);
  return std::move(collector.cells);
}

} // namespace brooksim
