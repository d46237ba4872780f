// Instances that meet in one element of a scatter array, or of shared memory between two barriers.
//
// That the card ran a wavefront in lockstep excuses nothing: its width differs from chip to chip.
#include "tools/sanitize/check.h"
#include "tools/sanitize/conflicts.h"
#include "tools/wording.h"

#include <fmt/format.h>

#include <algorithm>

namespace brooksim {
namespace {

using namespace core;

class Races : public Check {
public:
  using Check::Check;

  void dispatch_started(const Dispatch& dispatch) override {
    const auto watch = [&](std::optional<Conflicts>& conflicts, Access access, Problem problem) {
      if (findings_.wants(problem) &&
          std::ranges::count(dispatch.kernel.memories, access, &MemoryInfo::access) != 0)
        conflicts.emplace(dispatch.kernel, access);
    };
    watch(scatter_, Access::Scatter, Problem::ScatterCollision);
    watch(shared_, Access::Shared, Problem::SharedRace);
  }

  void dispatch_finished(const Dispatch& /*dispatch*/) override {
    scatter_.reset();
    shared_.reset();
  }

  void group_started(const Dispatch& /*dispatch*/) override {
    if (shared_)
      shared_->reset();
  }

  /// A barrier is no fence for video memory, so it orders only what is shared.
  void group_synchronized(const Dispatch& /*dispatch*/) override {
    if (shared_)
      shared_->synchronize();
  }

  void executed(const Stmt& statement, const Wavefront& wavefront) override {
    // A fence orders only its own wavefront, so this may miss a race with another.
    if (const auto* it = std::get_if<Barrier>(&statement.node); it && it->is_fence && shared_)
      shared_->synchronize();
    if (scatter_)
      report(Problem::ScatterCollision, scatter_->record(statement, wavefront), statement,
             wavefront);
    if (shared_)
      report(Problem::SharedRace, shared_->record(statement, wavefront), statement, wavefront);
  }

private:
  void report(Problem problem, const std::vector<Conflict>& conflicts, const Stmt& statement,
              const Wavefront& wavefront) {
    if (!conflicts.empty())
      findings_.add({problem, wavefront.dispatch.kernel.name, statement.location}, conflicts.size(),
                    [&] { return describe(problem, conflicts.front(), statement, wavefront); });
  }

  static Description describe(Problem problem, const Conflict& conflict, const Stmt& statement,
                              const Wavefront& wavefront) {
    const Dispatch& dispatch = wavefront.dispatch;
    const auto* load = std::get_if<Load>(&statement.node);
    const Memory memory = load ? load->memory : std::get<Store>(statement.node).memory;
    const Extent& extent = dispatch.buffer(memory).extent;
    const Point cell = point_at(wavefront.cells[conflict.lane], extent);
    const std::string element =
        describe_element(dispatch.info(memory).name, {cell[0], cell[1], cell[2]}, extent);
    const Stmt& earlier = *conflict.earlier.statement;
    const bool earlier_loads = std::holds_alternative<Load>(earlier.node);
    const std::string_view what = load || earlier_loads
                                      ? "one instance reads {} and another writes it"
                                      : "two instances store different values to {}";

    Description description{.instance = wavefront.positions[conflict.lane]};
    description.message = fmt::format(fmt::runtime(what), element);
    if (problem == Problem::SharedRace) {
      description.message = "race on shared memory: " + description.message;
      description.hint = "put a syncGroup() between the two, or give each instance its own element";
    } else {
      description.message = "scatters collide: " + description.message;
      description.hint = "the card ran instances in no fixed order; give each its own element, or "
                         "gather or reduce instead";
    }
    description.notes.push_back(
        {earlier.location, fmt::format("instance {} {} it here",
                                       to_string(dispatch.position(conflict.earlier.instance)),
                                       earlier_loads ? "reads" : "writes")});
    if (has_lane(wavefront.surplus, conflict.lane))
      description.notes.push_back(
          {{}, "the later instance is past the domain, but runs because it fills the last group"});
    return description;
  }

  std::optional<Conflicts> scatter_, shared_;
};

} // namespace

std::unique_ptr<Check> check_races(Findings& findings) { return std::make_unique<Races>(findings); }

} // namespace brooksim
