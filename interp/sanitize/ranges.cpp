// Loads and stores outside their array.
//
// A store there is always a mistake. A load matters only if its value is used, and even then a
// gather may rely on the sampler's clamping, so that is a note. Constant and shared arrays have no
// sampler: the card reads whatever lies there.
#include "interp/kernel/wording.h"
#include "interp/sanitize/check.h"
#include "interp/sanitize/dataflow.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace brooksim {
namespace {

using namespace core;

/// Reports the loads of one kind that fall outside, once their values reach a branch or a store.
class OutsideLoads : public Check {
public:
  /// It watches either the loads that clamp or all the others, so that a note hides no error.
  OutsideLoads(Findings& findings, bool clamping) : Check(findings), clamping_(clamping) {}

  void before_launch(const LaunchEvent& event) override { bindings_ = event.bindings; }
  void after_launch(const LaunchEvent& /*event*/) override { bindings_ = {}; }

  void dispatch_started(const Dispatch& /*dispatch*/) override {
    if (!loads_.empty())
      dataflow_ = {};
    loads_.clear();
  }
  void wavefront_started(const Wavefront& wavefront) override { dataflow_.start(wavefront); }

  void executed(const Stmt& statement, const Wavefront& wavefront) override {
    Flow& flow = dataflow_[wavefront];
    if (!loads_.empty()) // Until then there is nothing to follow.
      flow.follow(statement, wavefront);
    if (const auto* load = std::get_if<Load>(&statement.node))
      taint(statement, *load, wavefront);
    else if (const auto* branch = std::get_if<If>(&statement.node))
      report(flow[branch->condition], wavefront.active, wavefront);
    else if (const auto* store = std::get_if<Store>(&statement.node)) {
      Mask lanes = wavefront.active & ~wavefront.outside;
      for (const Value coordinate : store->coordinates)
        lanes &= ~report(flow[coordinate], lanes, wavefront);
      for (const std::optional<Value> value : store->values)
        if (value)
          lanes &= ~report(flow[*value], lanes, wavefront);
    }
  }

private:
  Problem problem_of(Memory memory, const Dispatch& dispatch) const {
    const Access access = dispatch.info(memory).access;
    const bool is_c_array = index(memory) < bindings_.size() && !bindings_[index(memory)].stream;
    if (access == Access::Shared || is_c_array)
      return Problem::ArrayRange;
    return access == Access::Scatter ? Problem::ScatterRange : Problem::ClampedGather;
  }

  void taint(const Stmt& statement, const Load& load, const Wavefront& wavefront) {
    const Mask outside = wavefront.outside & ~wavefront.surplus;
    const Problem problem = problem_of(load.memory, wavefront.dispatch);
    if (outside == 0 || (problem == Problem::ClampedGather) != clamping_ ||
        !findings_.wants(problem))
      return;
    const std::uint32_t cause = std::ranges::find(loads_, &statement) - loads_.begin();
    if (cause == loads_.size())
      loads_.push_back(&statement);
    for (const unsigned lane : EachLane{outside})
      for (const Value result : load.results)
        dataflow_[wavefront][result].set(
            lane, {cause, wavefront.positions[lane], wavefront.address(load.coordinates, lane)});
  }

  /// Returns the lanes that it has counted.
  Mask report(const Taints& taints, Mask lanes, const Wavefront& wavefront) {
    const Dispatch& dispatch = wavefront.dispatch;
    for (const unsigned lane : EachLane{taints.lanes() & lanes}) {
      const Stmt& statement = *loads_[taints[lane].cause];
      const Memory memory = std::get<Load>(statement.node).memory;
      findings_.add({problem_of(memory, dispatch), dispatch.kernel.name, statement.location}, 1,
                    [&] { return describe(memory, taints[lane], dispatch); });
    }
    return taints.lanes() & lanes;
  }

  Description describe(Memory memory, const Taint& taint, const Dispatch& dispatch) const {
    const std::string& array = dispatch.info(memory).name;
    const Extent& extent = dispatch.buffer(memory).extent;
    const std::string element = describe_element(array, taint.element, extent);
    if (clamping_)
      return {.message = fmt::format("the read of {} clamps to the edge of '{}' ({})", element,
                                     array, describe_size(extent)),
              .hint =
                  dispatch.info(memory).access == Access::Input || dispatch.info(memory).is_resized
                      ? "if that is not meant, keep the launch domain within the input"
                      : "if that is not meant, check the index: a[y][x] is a[float2(x, y)]",
              .instance = taint.instance,
              .severity = Severity::Note};
    return {.message = fmt::format("the read of {} is out of range for '{}' ({})", element, array,
                                   describe_size(extent)),
            .hint = "only gathers from a stream clamp on the card; keep this index in range",
            .instance = taint.instance};
  }

  bool clamping_;
  std::span<const Binding> bindings_; ///< Empty during a reduction.
  std::vector<const Stmt*> loads_;    ///< Indexed by a taint's cause.
  Dataflow dataflow_;
};

class OutsideStores : public Check {
public:
  using Check::Check;

  void wavefront_started(const Wavefront& /*wavefront*/) override { previous_ = nullptr; }

  void executed(const Stmt& statement, const Wavefront& wavefront) override {
    if (const auto* hazard = std::get_if<Hazard>(&statement.node))
      is_dropped_ |= hazard->quirk == Quirk::SharedWriteSlot;
    const auto* store = std::get_if<Store>(&statement.node);
    if (!store || store->coordinates.empty() || std::exchange(is_dropped_, false))
      return;
    const Dispatch& dispatch = wavefront.dispatch;
    const MemoryInfo& memory = dispatch.info(store->memory);
    const Extent& extent = dispatch.buffer(store->memory).extent;
    Mask outside = wavefront.outside;
    // A scatter beyond its row comes twice: as it was written, and then where the pitch takes it.
    if (previous_ && previous_ != &statement && previous_->location == statement.location)
      outside &= ~previously_outside_;
    previous_ = &statement;
    previously_outside_ = outside;

    const Problem problem =
        memory.access == Access::Shared ? Problem::ArrayRange : Problem::ScatterRange;
    findings_.add({problem, dispatch.kernel.name, statement.location}, std::popcount(outside), [&] {
      const Address address = wavefront.address(store->coordinates, first_lane(outside));
      Description description{
          .message = fmt::format("the store to {} is out of range for '{}' ({})",
                                 describe_element(memory.name, address, extent), memory.name,
                                 describe_size(extent)),
          .hint = "the card does not check stores, so this one lands in padding or in other data; "
                  "guard it with an 'if', or correct the launch domain",
          .instance = wavefront.positions[first_lane(outside)]};
      if (has_lane(wavefront.surplus, first_lane(outside)))
        description.notes.push_back(
            {{}, "that instance is past the domain, but runs because it fills the last group"});
      return description;
    });
  }

private:
  const Stmt* previous_ = nullptr;
  Mask previously_outside_ = 0;
  bool is_dropped_ =
      false; ///< Lowering has sent the next store outside, to model one of AMD's bugs.
};

} // namespace

std::unique_ptr<Check> check_clamping(Findings& findings) {
  return std::make_unique<OutsideLoads>(findings, /*clamping=*/true);
}

std::unique_ptr<Check> check_array_reads(Findings& findings) {
  return std::make_unique<OutsideLoads>(findings, /*clamping=*/false);
}

std::unique_ptr<Check> check_store_ranges(Findings& findings) {
  return std::make_unique<OutsideStores>(findings);
}

} // namespace brooksim
