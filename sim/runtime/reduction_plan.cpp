#include "sim/runtime/reduction_plan.h"

namespace brooksim {
namespace {

/// 1 for 1.
std::uint32_t smallest_prime_factor(std::uint32_t number) {
  for (std::uint32_t factor = 2; factor * factor <= number; ++factor)
    if (number % factor == 0)
      return factor;
  return number;
}

ReductionPass make_pass(const Extent& input, const Extent& factor) {
  const Extent output{input[0] / factor[0], input[1] / factor[1], input[2] / factor[2]};
  return {factor, output, {.extent = output}};
}

} // namespace

PlanOutcome plan_by_primes(Extent input, const Extent& output, const TemporaryFits& fits,
                           std::vector<ReductionPass>& passes) {
  passes.clear();
  while (volume(input) > volume(output)) {
    Extent factor{1, 1, 1};
    ReductionPass pass;
    do {
      const Extent tried = factor;
      for (unsigned axis = 0; axis < 3; ++axis) {
        if (input[axis] < output[axis])
          return PlanOutcome::DividesByZero;
        factor[axis] *= smallest_prime_factor(input[axis] / output[axis] / factor[axis]);
      }
      if (factor == tried)
        return PlanOutcome::Hangs;
      pass = make_pass(input, factor);
    } while (pass.output != output && !fits(input, pass.output));
    passes.push_back(pass);
    input = pass.output;
  }
  return PlanOutcome::Complete;
}

PlanOutcome plan_by_small_factors(Extent input, const Extent& output, unsigned max_factor,
                                  std::vector<ReductionPass>& passes) {
  passes.clear();
  for (unsigned axis = 0; axis < 3; ++axis)
    while (input[axis] != output[axis]) {
      Extent factor{1, 1, 1};
      for (std::uint32_t candidate = 2; candidate <= max_factor; ++candidate)
        if (input[axis] % candidate == 0 && input[axis] / candidate >= output[axis])
          factor[axis] = candidate;
      if (factor[axis] == 1)
        return PlanOutcome::NoUsableFactor;
      input = passes.emplace_back(make_pass(input, factor)).output;
    }
  return PlanOutcome::Complete;
}

} // namespace brooksim
