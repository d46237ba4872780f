// Checks the IL that we emit: through our front end for IL, it must give the bits of the source.
#pragma once

#include "tests/random/comparison.h"

namespace brooksim::fuzz {

/// A kernel that the manual says differs on the card is Failure::Kind::Unfit.
std::optional<Failure> round_trip(Engine& engine, const typed::Kernel& kernel,
                                  const Profile& profile, const RandomCall& call,
                                  Counts* counts = nullptr);

/// As run_trial().
std::optional<Failure> round_trip(Engine& engine, const Case& trial, const std::string& source,
                                  Counts* counts = nullptr);

} // namespace brooksim::fuzz
