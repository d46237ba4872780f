// Doubles that are cut to float, and AMD's bugs. Lowering marks each such place in a kernel with a
// Hazard statement, whose condition holds when a result really changes. The runtime tells of its
// own.
#include "interp/sanitize/check.h"

#include <fmt/core.h>

namespace brooksim {
namespace {

Description describe_hazard(std::optional<Quirk> quirk, std::optional<Point> instance) {
  if (!quirk)
    return {.message = "a double is silently cut to float here, and keeps only 24 bits",
            .hint = "the card has only + - * / for doubles: intrinsics and conversions to or from "
                    "integers go through float. Cast to float to say that this is meant",
            .instance = instance};
  const QuirkInfo& bug = describe(*quirk);
  return {.message = fmt::format("this hits AMD's bug '{}': {}", bug.name, bug.effect),
          .hint = std::string(bug.remedy),
          .instance = instance};
}

class Hazards : public Check {
public:
  using Check::Check;

  void hit_quirk(Quirk quirk, Location site) override {
    findings_.add({Problem::AmdBug, {}, site, std::string(describe(quirk).name)}, 1,
                  [&] { return describe_hazard(quirk, std::nullopt); });
  }

  void executed(const core::Stmt& statement, const Wavefront& wavefront) override {
    const auto* hazard = std::get_if<core::Hazard>(&statement.node);
    const Mask lanes = hazard ? wavefront.where(hazard->condition) & ~wavefront.surplus : 0;
    if (lanes == 0)
      return;
    const std::optional<Quirk> quirk = hazard->quirk;
    findings_.add({quirk ? Problem::AmdBug : Problem::DoubleToFloat, wavefront.dispatch.kernel.name,
                   statement.location, std::string(quirk ? describe(*quirk).name : "")},
                  std::popcount(lanes),
                  [&] { return describe_hazard(quirk, wavefront.positions[first_lane(lanes)]); });
  }
};

} // namespace

std::unique_ptr<Check> check_hazards(Findings& findings) {
  return std::make_unique<Hazards>(findings);
}

} // namespace brooksim
