// Runs a random case on several engines and compares every bit that they store.
#pragma once

#include "sim/runtime/engine.h"
#include "tests/random/generator.h"

namespace brooksim::fuzz {

struct Failure {
  enum class Kind { Refused, Threw, Differed }; ///< Refused by the front end; the others, engines.

  Kind kind;
  std::string description;
};

/// Runs `source` in place of the case's program. The first engine is the one believed.
std::optional<Failure> run_trial(const Case& trial, const std::string& source,
                                 std::span<Engine* const> engines);

/// Makes the program and the domain as small as they can be and still fail in the same way.
void shrink(Case& trial, Failure& failure, std::span<Engine* const> engines);

} // namespace brooksim::fuzz
