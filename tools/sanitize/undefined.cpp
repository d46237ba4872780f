// Elements that nothing wrote, and variables and outputs that nothing assigned.
//
// Correct programs carry undefined values about: in padding, in a spare `.w`, in the arm of `?:`
// that is not taken. So these are followed through kernels, copies and reductions, and reported,
// at the place where they arose, only when they
//   - reach the host, directly or by deciding a branch of the instance that stored a result;
//   - decide whether or where an instance scatters; or
//   - come from a stream that was never written at all, and make up a whole stored element.
#include "base/match.h"
#include "tools/sanitize/causes.h"
#include "tools/sanitize/check.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace brooksim {
namespace {

using namespace core;

class UndefinedValues : public Check {
public:
  using Check::Check;

  // Between launches.

  void allocated(const AllocationEvent& event) override {
    shadows_.fill(*event.resource.buffer, causes_.blank_resource(event));
  }

  void freed(const Resource& resource) override { shadows_.fill(*resource.buffer, no_cause); }

  void buffer_created(const Buffer& buffer) override { shadows_.fill(buffer, no_cause); }

  void buffer_copied(const Buffer& from, Box source, const Buffer& to, Box target) override {
    shadows_.copy(from, source, to, target);
  }

  void transferred(const TransferEvent& event) override {
    const Buffer& buffer = *event.resource.buffer;
    if (event.kind == TransferEvent::Kind::Upload)
      shadows_.fill(buffer, no_cause);
    else if (event.kind == TransferEvent::Kind::Download && shadows_.find(buffer))
      reach_host(event);
  }

  /// The runtime refuses to hand the host a stream that has no memory yet.
  void refused(const RefusalEvent& event) override {
    if (event.code == ErrorCode::Write)
      findings_.add({Problem::UnwrittenElement, {}, event.diagnostic.location}, 1, [] {
        return Description{.message = "the host asks for a stream that nothing wrote",
                           .hint = "its own memory is left as it was; fill the stream first"};
      });
  }

  void before_launch(const LaunchEvent& event) override {
    forget_scratch(event.launch.buffers, event.backings);
  }

  void before_reduction(const ReductionEvent& event) override {
    forget_scratch(event.reduction.gathers, event.gathers);
  }

  void after_launch(const LaunchEvent& event) override {
    for (std::size_t memory = 0; memory < event.launch.buffers.size(); ++memory) {
      const MemoryInfo& info = event.kernel.memories[memory];
      Shadow* shadow = shadows_.find(*event.launch.buffers[memory]);
      if (shadow && (info.access == Access::Output || info.access == Access::Scatter))
        shadow->writer = {event.kernel.name, info.location, event.launch.domain};
    }
  }

  // Within one.

  void dispatch_started(const Dispatch& dispatch) override {
    scatters_ = std::ranges::count(dispatch.kernel.memories, Access::Scatter, &MemoryInfo::access);
  }

  void dispatch_finished(const Dispatch& dispatch) override {
    for (const Buffer* buffer : dispatch.launch.buffers)
      shadows_.tidy(*buffer);
  }

  void group_started(const Dispatch& dispatch) override {
    for (const Buffer* shared :
         std::span(dispatch.memories).subspan(dispatch.launch.buffers.size()))
      shadows_.fill(*shared, Causes::blank_shared_memory);
  }

  void wavefront_started(const Wavefront& wavefront) override {
    dataflow_.start(wavefront);
    steered_.clear();
  }

  void executed(const Stmt& statement, const Wavefront& wavefront) override {
    Flow& flow = dataflow_[wavefront];
    flow.follow(statement, wavefront);
    match(
        statement.node,
        [&](const Let& let) {
          if (const auto* read = std::get_if<Read>(&let.definition))
            read_taints(statement, read->variable, let.result, wavefront);
        },
        [&](const Load& load) { load_taints(statement, load, wavefront); },
        [&](const Store& store) { store_taints(statement, store, wavefront); },
        [&](const If& branch) {
          if (scatters_)
            report(flow[branch.condition], wavefront.active, wavefront,
                   {statement.location, "the value decides this branch"});
          else
            steered_.absorb(flow[branch.condition], wavefront.active);
        },
        [](const auto&) {});
  }

private:
  /// A buffer of the runtime's own may have served for something else.
  void forget_scratch(std::span<Buffer* const> buffers, std::span<const Backing> backings) {
    for (std::size_t memory = 0; memory < backings.size(); ++memory)
      if (backings[memory].kind == Backing::Kind::Constants ||
          backings[memory].kind == Backing::Kind::Bookkeeping)
        shadows_.fill(*buffers[memory], no_cause);
  }

  void read_taints(const Stmt& statement, Variable variable, Value result,
                   const Wavefront& wavefront) {
    Flow& flow = dataflow_[wavefront];
    const Mask unassigned = flow.unassigned(variable) & wavefront.active;
    if (unassigned == 0)
      return;
    if (const std::uint32_t cause = causes_.read(variable, statement, wavefront.dispatch);
        cause != no_cause)
      for (const unsigned lane : EachLane{unassigned})
        flow[result].set(lane, {cause, wavefront.positions[lane]});
  }

  void load_taints(const Stmt& statement, const Load& load, const Wavefront& wavefront) {
    const Shadow* shadow = shadows_.find(wavefront.dispatch.buffer(load.memory));
    if (!shadow)
      return;
    std::uint32_t blank = no_cause, named = no_cause; // Lanes mostly agree, so this is a cache.
    for (std::size_t part = 0; part < load.results.size(); ++part)
      for (const unsigned lane : EachLane{wavefront.active}) {
        const std::size_t component = wavefront.cells[lane] * load.results.size() + part;
        if (shadow->cause(component) == no_cause)
          continue;
        Taint taint = shadow->taint(component);
        if (causes_.is_blank(taint.cause)) {
          if (std::exchange(blank, taint.cause) != taint.cause)
            named = causes_.loaded(blank, statement, *shadow, wavefront.dispatch);
          taint = {named, wavefront.positions[lane], wavefront.address(load.coordinates, lane)};
        }
        if (taint.cause != no_cause)
          dataflow_[wavefront][load.results[part]].set(lane, taint);
      }
  }

  void store_taints(const Stmt& statement, const Store& store, const Wavefront& wavefront) {
    Flow& flow = dataflow_[wavefront];
    Mask reported = 0;
    for (const Value coordinate : store.coordinates)
      reported |= report(flow[coordinate], wavefront.active & ~reported, wavefront,
                         {statement.location, "the value decides where this is stored"});
    const Mask inside = wavefront.active & ~wavefront.outside;
    reported |= report_unwritten_streams(statement, store, inside & ~reported, wavefront);

    const Buffer& buffer = wavefront.dispatch.buffer(store.memory);
    for (std::size_t part = 0; part < store.values.size(); ++part) {
      if (!store.values[part])
        continue;
      const Taints& taints = flow[*store.values[part]];
      const Mask undefined = (taints.lanes() | steered_.lanes()) & inside & ~reported;
      if (undefined == 0 && !shadows_.find(buffer))
        continue;
      Shadow& shadow = shadows_.at(buffer);
      for (const unsigned lane : EachLane{inside})
        shadow.set(wavefront.cells[lane] * store.values.size() + part,
                   !has_lane(undefined, lane)       ? Taint{}
                   : has_lane(taints.lanes(), lane) ? taints[lane]
                                                    : steered_[lane]);
    }
  }

  Mask report_unwritten_streams(const Stmt& statement, const Store& store, Mask lanes,
                                const Wavefront& wavefront) {
    const Taints* taints = nullptr;
    for (const std::optional<Value> value : store.values)
      if (value) {
        taints = &dataflow_[wavefront][*value];
        lanes &= taints->lanes();
      }
    if (!taints)
      return 0;
    for (const unsigned lane : EachLane{lanes})
      if (!causes_.is_from_unwritten_stream((*taints)[lane].cause))
        lanes &= ~lane_bit(lane);
    return report(*taints, lanes, wavefront, {statement.location, "the result is stored here"});
  }

  /// Returns the lanes that it has reported.
  Mask report(const Taints& taints, Mask lanes, const Wavefront& wavefront, const Effect& effect) {
    lanes &= taints.lanes() & ~wavefront.surplus;
    for (const unsigned lane : EachLane{lanes})
      causes_.report(taints[lane], effect);
    return lanes;
  }

  void reach_host(const TransferEvent& event) {
    const Shadow& shadow = *shadows_.find(*event.resource.buffer);
    const std::string text =
        fmt::format("the result reaches the host in '{}'", event.resource.label.name);
    for (const auto& [cause, tally] : shadow.tallies()) {
      if (causes_.is_blank(cause))
        causes_.report_blank(cause, shadow, event, tally.elements);
      else
        causes_.report(shadow.taint(tally.first_component),
                       {event.site, text, tally.elements, "element"});
    }
  }

  Causes causes_{findings_};
  Shadows shadows_;
  Dataflow dataflow_;
  bool scatters_ = false; ///< The running kernel does. Every kernel with groups is such a one.
  /// In a kernel that does not: the lanes that have branched on an undefined value.
  Taints steered_;
};

} // namespace

std::unique_ptr<Check> check_undefined_values(Findings& findings) {
  return std::make_unique<UndefinedValues>(findings);
}

} // namespace brooksim
