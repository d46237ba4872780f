// Doubles that are cut to float, AMD's bugs, and what Stanford's Brook did otherwise. Lowering
// marks each such place in a kernel with a Hazard statement, whose condition holds when a result
// really changes. The runtime tells of its own.
#include "tools/sanitize/check.h"

#include <fmt/format.h>

namespace brooksim {
namespace {

Description describe_bug(std::string_view name, std::string_view effect, std::string_view remedy) {
  return {.message = fmt::format("this hits AMD's bug '{}': {}", name, effect),
          .hint = std::string(remedy)};
}

Problem problem_of(core::HazardInfo::Cause cause) {
  using enum core::HazardInfo::Cause;
  switch (cause) {
  case CompilerBug: return Problem::AmdBug;
  case OtherDialect: return Problem::Dialect;
  case Clamping: return Problem::ClampedGather;
  case LostPrecision: break;
  }
  return Problem::DoubleToFloat;
}

class Hazards : public Check {
public:
  using Check::Check;

  void hit_quirk(Quirk quirk, Location site) override {
    const QuirkInfo& bug = describe(quirk);
    findings_.add({Problem::AmdBug, {}, site, std::string(bug.name)}, 1,
                  [&] { return describe_bug(bug.name, bug.effect, bug.remedy); });
  }

  void differs(const Difference& difference, Location site) override {
    findings_.add({Problem::Dialect, {}, site, std::string(difference.name)}, 1, [&] {
      return Description{.message = std::string(difference.effect),
                         .hint = std::string(difference::remedy),
                         .severity = Severity::Note};
    });
  }

  void executed(const core::Stmt& statement, const Wavefront& wavefront) override {
    const auto* hazard = std::get_if<core::Hazard>(&statement.node);
    const Mask lanes = hazard ? wavefront.where(hazard->condition) & ~wavefront.surplus : 0;
    if (lanes == 0)
      return;
    const core::Kernel& kernel = wavefront.dispatch.kernel;
    const core::HazardInfo& info = kernel.hazards[hazard->number];
    const Problem problem = problem_of(info.cause);
    const Site site{problem, kernel.name, statement.location,
                    problem == Problem::DoubleToFloat ? "" : info.name};
    findings_.add(site, std::popcount(lanes), [&] {
      Description description = problem == Problem::AmdBug
                                    ? describe_bug(info.name, info.effect, info.remedy)
                                    : Description{.message = info.effect, .hint = info.remedy};
      if (problem == Problem::Dialect || problem == Problem::ClampedGather)
        description.severity = Severity::Note;
      description.instance = wavefront.positions[first_lane(lanes)];
      return description;
    });
  }
};

} // namespace

std::unique_ptr<Check> check_hazards(Findings& findings) {
  return std::make_unique<Hazards>(findings);
}

} // namespace brooksim
