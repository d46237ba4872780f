// Loads and stores outside their array.
//
// A store there is always a mistake. A load matters only if its value is used, and even then a
// gather may rely on the sampler's clamping, so that is a note. Constant and shared arrays have no
// sampler: the card reads whatever lies there.
#include "sim/ir/walk.h"
#include "tools/sanitize/check.h"
#include "tools/sanitize/dataflow.h"
#include "tools/sanitize/load_sets.h"
#include "tools/wording.h"

#include <fmt/format.h>

#include <ranges>

namespace brooksim {
namespace {

using namespace core;

/// Reports the loads of one kind that fall outside, once their values reach a branch or a store.
class OutsideLoads : public Check {
public:
  /// It watches either the loads that clamp or all the others, so that a note hides no error.
  OutsideLoads(Findings& findings, bool clamping) : Check(findings), clamping_(clamping) {}

  void before_launch(const LaunchEvent& event) override { backings_ = event.backings; }
  void after_launch(const LaunchEvent& /*event*/) override { backings_ = {}; }

  void dispatch_started(const Dispatch& /*dispatch*/) override {
    if (!sets_.empty())
      dataflow_ = {};
    sets_ = {};
    addresses_.clear();
  }
  void wavefront_started(const Wavefront& wavefront) override { dataflow_.start(wavefront); }

  void executed(const Stmt& statement, const Wavefront& wavefront) override {
    const auto* load = std::get_if<Load>(&statement.node);
    if (sets_.empty() && !load) // There is nothing to follow yet.
      return;
    Flow& flow = dataflow_[wavefront];
    flow.follow(statement, wavefront, unite_);
    if (load) {
      taint(statement, *load, wavefront);
    } else if (const auto* branch = std::get_if<If>(&statement.node)) {
      report(flow[branch->condition], wavefront.active, wavefront);
    } else if (std::holds_alternative<Store>(statement.node)) {
      Taints all;
      for_each_operand(statement,
                       [&](Value value) { all.absorb(flow[value], wavefront.active, unite_); });
      report(all, wavefront.active & ~wavefront.outside, wavefront);
    }
  }

private:
  Problem problem_of(Memory memory, const Dispatch& dispatch) const {
    const Access access = dispatch.info(memory).access;
    const bool is_c_array = index(memory) < backings_.size() &&
                            backings_[index(memory)].kind == Backing::Kind::Constants;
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
    const std::uint32_t cause = sets_.only(statement);
    Lanes<Address>& addresses = addresses_[{&statement, wavefront.number}];
    Taints own;
    for (const unsigned lane : EachLane{outside}) {
      own.set(lane, {cause});
      addresses[lane] = wavefront.address(load.coordinates, lane);
    }
    for (const Value result : load.results)
      dataflow_[wavefront][result].absorb(own, outside, unite_);
  }

  void report(const Taints& taints, Mask lanes, const Wavefront& wavefront) {
    struct Use {
      const Stmt* load;
      Mask lanes = 0;
    };
    std::map<std::pair<Location, const Stmt*>, Use> uses; // In the order of the source.
    for (const unsigned lane : EachLane{taints.lanes() & lanes})
      for (const Stmt* load : sets_[taints[lane].cause])
        uses.try_emplace({load->location, load}, Use{load}).first->second.lanes |= lane_bit(lane);

    const Dispatch& dispatch = wavefront.dispatch;
    for (const Use& use : uses | std::views::values) {
      const Memory memory = std::get<Load>(use.load->node).memory;
      const unsigned lane = first_lane(use.lanes);
      findings_.add({problem_of(memory, dispatch), dispatch.kernel.name, use.load->location},
                    std::popcount(use.lanes), [&] {
                      return describe(memory,
                                      {0, wavefront.positions[lane],
                                       addresses_[{use.load, wavefront.number}][lane]},
                                      dispatch);
                    });
    }
  }

  Description describe(Memory memory, const Taint& taint, const Dispatch& dispatch) const {
    const std::string& array = dispatch.info(memory).name;
    const Extent& extent = dispatch.buffer(memory).extent;
    const std::string element = describe_element(array, taint.evidence, extent);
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
  std::span<const Backing> backings_; ///< Empty during a reduction.
  LoadSets sets_;                     ///< A taint's cause is one of these.
  const Join unite_ = [this](std::uint32_t a, std::uint32_t b) { return sets_.unite(a, b); };
  /// By load and wavefront: what each lane last asked for outside the array.
  std::map<std::pair<const Stmt*, unsigned>, Lanes<Address>> addresses_;
  Dataflow dataflow_;
};

class OutsideStores : public Check {
public:
  using Check::Check;

  void executed(const Stmt& statement, const Wavefront& wavefront) override {
    const auto* check = std::get_if<BoundsCheck>(&statement.node);
    if (!check)
      return;
    const Dispatch& dispatch = wavefront.dispatch;
    const MemoryInfo& memory = dispatch.info(check->memory);
    const Extent& extent = dispatch.buffer(check->memory).extent;
    const Mask outside = wavefront.outside;

    const Problem problem =
        memory.access == Access::Shared ? Problem::ArrayRange : Problem::ScatterRange;
    findings_.add({problem, dispatch.kernel.name, statement.location}, std::popcount(outside), [&] {
      const Address address = wavefront.address(check->coordinates, first_lane(outside));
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
