// Runs a random case on several engines and compares every bit that they store.
#pragma once

#include "sim/device/engine.h"
#include "tests/random/census.h"
#include "tests/random/generator.h"

namespace brooksim::fuzz {

struct Failure {
  enum class Kind {
    Refused, ///< By our front end.
    Threw,
    Differed,
    Unfit, ///< There is nothing to compare with, which is no fault of ours.
  };

  Kind kind;
  std::string description;
};

/// Runs `source` in place of the case's program. The first engine is the one believed.
std::optional<Failure> run_trial(const Case& trial, const std::string& source,
                                 std::span<Engine* const> engines, Census* census = nullptr);

/// Runs a case with this text in place of its program.
using Attempt = std::function<std::optional<Failure>(const std::string&)>;

/// Makes the program and the domain as small as they can be and still fail in the same way.
void shrink(Case& trial, Failure& failure, const Attempt& attempt);

} // namespace brooksim::fuzz
