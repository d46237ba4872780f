// The kinds of problem that `--sanitize` finds. Each has a name, by which it can be switched off.
#pragma once

#include <array>
#include <set>
#include <string_view>

namespace brooksim {

enum class Problem {
  UnwrittenElement,
  UnassignedVariable,
  UnassignedOutput,
  ClampedGather,
  ArrayRange,
  ScatterRange,
  ScatterCollision,
  SharedRace,
  DivergentSync,
  ReductionAssociativity,
  ReductionCommutativity,
  ReductionTransform,
  LaunchDomain,
  DoubleToFloat,
  AmdBug,
  Dialect,
  RefusedLaunch,
  DroppedElements,
  NanOrigin,
  FragileQuotient,
  FloatIndex,
  ResizedInput,
  AliasedGather,
};

/// In the order of the enumeration.
inline constexpr auto problem_names = std::to_array<std::string_view>({
    "unwritten-element",
    "unassigned-variable",
    "unassigned-output",
    "clamped-gather",
    "array-range",
    "scatter-range",
    "scatter-collision",
    "shared-race",
    "divergent-sync",
    "reduction-associativity",
    "reduction-commutativity",
    "reduction-transform",
    "launch-domain",
    "double-to-float",
    "amd-bug",
    "dialect",
    "refused-launch",
    "dropped-elements",
    "nan-origin",
    "fragile-quotient",
    "float-index",
    "resized-input",
    "aliased-gather",
});

constexpr std::string_view name(Problem problem) {
  return problem_names[static_cast<std::size_t>(problem)];
}

using Problems = std::set<Problem>;

struct SanitizerOptions {
  Problems ignored; ///< `--no-sanitize`
  Problems fatal;   ///< `--fail-on`: errors, even where they would be notes.
};

} // namespace brooksim
