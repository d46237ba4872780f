// A launch is cut into groups, and a group into wavefronts. Each wavefront has a cursor, which says
// what it does next (cursor.h), and a datapath does it (datapath.h). The probes hear of every step.
#include "interp/kernel/reference_engine.h"

#include "base/match.h"
#include "interp/kernel/cursor.h"
#include "interp/kernel/datapath.h"
#include "interp/kernel/exact.h"
#include "interp/kernel/probe.h"
#include "sim/ir/pipeline.h"
#include "sim/ir/walk.h"

#include <algorithm>

namespace brooksim {
namespace {

using namespace core;

constexpr std::uint64_t steps_per_report = 4096;

bool loads_from_scatter(const Kernel& kernel) {
  bool loads = false;
  for_each_statement(kernel.body, [&](const Stmt& statement) {
    const auto* load = std::get_if<Load>(&statement.node);
    loads |= load && kernel.memories[index(load->memory)].access == Access::Scatter;
  });
  return loads;
}

struct InterpretedKernel : Executable {
  explicit InterpretedKernel(Kernel prepared)
      : kernel(std::move(prepared)), lanes(loads_from_scatter(kernel) ? 1 : max_wavefront_size) {}

  Kernel kernel;
  /// Instances that run at once, without groups. One that reads what is scattered must see all that
  /// earlier instances stored and nothing of later ones, so it runs alone.
  unsigned lanes;
};

class ReferenceEngine : public HostEngine {
public:
  ReferenceEngine(Arithmetic arithmetic, std::vector<Probe*> probes)
      : exact_(arithmetic == Arithmetic::Exact),
        datapath_(exact_ ? make_exact_datapath() : std::make_unique<Datapath>()),
        probes_(std::move(probes)) {}

  std::string describe() const override {
    return exact_ ? "reference interpreter, exact arithmetic" : "reference interpreter";
  }

  std::unique_ptr<Buffer> allocate(Numeric format, Extent extent) override {
    std::unique_ptr<Buffer> buffer = reducing_ ? datapath_->allocate_temporary(format, extent)
                                               : HostEngine::allocate(format, extent);
    notify(&Probe::buffer_created, *buffer);
    return buffer;
  }

  void copy(const Buffer& from, Box source, Buffer& to, Box target) override {
    HostEngine::copy(from, source, to, target);
    notify(&Probe::buffer_copied, from, source, to, target);
  }

  std::unique_ptr<Executable> compile(const Kernel& kernel) override {
    return std::make_unique<InterpretedKernel>(run_passes(kernel, {}));
  }

  void launch(const Launch& launch) override {
    const auto& executable = static_cast<const InterpretedKernel&>(*launch.executable);
    Dispatch dispatch{executable.kernel, launch};
    for (Buffer* buffer : launch.buffers)
      dispatch.memories.push_back(static_cast<HostBuffer*>(buffer));

    notify(&Probe::dispatch_started, dispatch);
    if (executable.kernel.group_size == 0)
      run_instances(dispatch, executable.lanes);
    else
      run_groups(dispatch);
    notify(&Probe::dispatch_finished, dispatch);
  }

  void reduce(const Reduction& reduction) override {
    struct Scope {
      bool& reducing;
      ~Scope() { reducing = false; }
    } const scope{reducing_ = true};
    reduce_by_passes(*this, *reduction.executable, reduction);
  }

private:
  void run_instances(const Dispatch& dispatch, unsigned lanes) {
    const std::uint64_t count = volume(dispatch.launch.domain.extent);
    Wavefront wavefront(dispatch, 0);
    Cursor cursor;
    for (std::uint64_t first = 0; first < count; first += lanes) {
      start(wavefront, cursor, first, std::min<std::uint64_t>(lanes, count - first));
      while (run_to_barrier(wavefront, cursor)) {
      }
    }
  }

  void run_groups(Dispatch& dispatch) {
    const std::uint32_t size = dispatch.kernel.group_size;
    const std::uint32_t wavefront_size = dispatch.kernel.wavefront_size;
    std::vector<Wavefront> wavefronts;
    for (unsigned number = 0; number * wavefront_size < size; ++number)
      wavefronts.emplace_back(dispatch, number);
    std::vector<Cursor> cursors(wavefronts.size());

    for (std::uint64_t group = 0; group < dispatch.launch.groups; ++group) {
      const auto shared_memories = bind_shared_memories(dispatch);
      notify(&Probe::group_started, dispatch);
      for (Wavefront& wavefront : wavefronts) {
        const std::uint32_t offset = wavefront.number * wavefront_size;
        start(wavefront, cursors[wavefront.number], group * size + offset,
              std::min(wavefront_size, size - offset));
      }
      for (bool waiting = true; waiting;) {
        waiting = false;
        for (Wavefront& wavefront : wavefronts)
          waiting |= run_to_barrier(wavefront, cursors[wavefront.number]);
        notify(&Probe::group_synchronized, dispatch);
      }
    }
  }

  std::vector<std::unique_ptr<HostBuffer>> bind_shared_memories(Dispatch& dispatch) {
    std::vector<std::unique_ptr<HostBuffer>> buffers;
    dispatch.memories.resize(dispatch.launch.buffers.size());
    for (const MemoryInfo& memory : dispatch.kernel.memories) {
      if (memory.access != Access::Shared)
        continue;
      buffers.push_back(datapath_->allocate_temporary(memory.format, {memory.shared_length, 1, 1}));
      dispatch.memories.push_back(buffers.back().get());
      notify(&Probe::buffer_created, *buffers.back());
    }
    return buffers;
  }

  void start(Wavefront& wavefront, Cursor& cursor, std::uint64_t first, unsigned count) {
    wavefront.assign(first, count);
    cursor.enter(wavefront.dispatch.kernel.body, wavefront.occupied);
    datapath_->start(wavefront);
    notify(&Probe::wavefront_started, wavefront);
  }

  /// Returns false if the wavefront ended instead.
  bool run_to_barrier(Wavefront& wavefront, Cursor& cursor) {
    while (const Stmt* statement = cursor.advance()) {
      const Mask active = wavefront.active = cursor.lanes();
      if (++steps_ % steps_per_report == 0)
        notify(&Probe::still_running, wavefront, cursor.busiest_loop());
      match(
          statement->node,
          [&](const If& branch) {
            const Mask taken = wavefront.where(branch.condition);
            cursor.enter(branch.else_block, active & ~taken);
            cursor.enter(branch.then_block, taken); // On top, so it runs first.
          },
          [&](const Region& region) { cursor.enter(region, statement->location, active); },
          [&](const Leave& leave) { cursor.leave(leave.label, active); }, //
          [](const Barrier&) {},                                          //
          [](const Hazard&) {},                                           //
          [&](const BoundsCheck& check) { wavefront.locate(check.memory, check.coordinates); },
          [&](const auto& data) { datapath_->execute(data, wavefront); });
      notify(&Probe::executed, *statement, wavefront);
      if (const auto* barrier = std::get_if<Barrier>(&statement->node);
          barrier && !barrier->is_fence)
        return true;
    }
    return false;
  }

  void notify(auto event, const auto&... arguments) {
    for (Probe* probe : probes_)
      (probe->*event)(arguments...);
  }

  bool exact_;
  std::unique_ptr<Datapath> datapath_;
  std::vector<Probe*> probes_;
  std::uint64_t steps_ = 0;
  bool reducing_ = false; ///< What is allocated now lies between the passes of a reduction.
};

} // namespace

std::unique_ptr<Engine> make_reference_engine(Arithmetic arithmetic, std::vector<Probe*> probes) {
  return std::make_unique<ReferenceEngine>(arithmetic, std::move(probes));
}

} // namespace brooksim
