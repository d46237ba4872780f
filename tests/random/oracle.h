// Compares our reading of Brook+ with AMD's. One kernel goes through our lowering under SDK 1.4,
// and through AMD's compiler and our front end for IL. The two share only the core tree.
#pragma once

#include "tests/random/comparison.h"

#include <filesystem>
#include <map>

namespace brooksim::fuzz {

/// What a run of the oracle has met.
struct Findings {
  Counts counts;
  /// For each quirk, a seed whose kernel agrees with AMD's compiler, but would not without it.
  std::map<Quirk, std::uint64_t> witnesses;
};

struct Oracle {
  std::filesystem::path brcc;
  Engine& engine;

  /// As run_trial(). A kernel that brcc does not accept is Failure::Kind::Unfit.
  std::optional<Failure> consult(const Case& trial, const std::string& source,
                                 Findings* findings = nullptr) const;
};

} // namespace brooksim::fuzz
