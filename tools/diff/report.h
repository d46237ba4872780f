// What a comparison of two engines found, as data, as text and as JSON.
#pragma once

#include "tools/diff/comparison.h"

namespace brooksim::diff {

/// A Location that outlives its file.
struct Place {
  Place() = default;
  explicit Place(const Location& location);

  std::string path; ///< Empty for nowhere.
  std::uint32_t line = 0;
  std::string text;
};

struct LaunchComparison {
  std::uint64_t number = 0;
  std::string kernel;
  Place call, definition;
  std::vector<Comparison> streams;
  /// If one side is varied: the operation behind the worst element of the first stream that
  /// differs.
  Place culprit;
  std::string fragility;
};

struct KernelSummary {
  std::string name;
  std::uint64_t launches = 0, different_launches = 0;
  std::uint64_t farthest = 0; ///< The largest distance.
  /// The numbers of the latest launches counted. The engine may get one launch in several parts.
  std::uint64_t latest = 0, latest_different = 0;
};

struct SideName {
  std::string side;   ///< "gpu:native"
  std::string device; ///< What it ran on.
};

struct Report {
  std::array<SideName, 2> sides;
  Tolerance tolerance;
  Tally total;
  std::vector<KernelSummary> kernels; ///< In the order of their first launch.
  std::optional<LaunchComparison> first_different;

  void add(LaunchComparison launch);
  std::uint64_t launches() const;
};

std::string to_text(const Report& report);
std::string to_json(const Report& report);

} // namespace brooksim::diff
