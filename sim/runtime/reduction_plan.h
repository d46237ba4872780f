// The passes that AMD's runtimes split a reduction into. The order of folding follows from them,
// and so do the low bits of every sum.
#pragma once

#include "sim/device/engine.h"

#include <functional>
#include <vector>

namespace brooksim {

/// How planning ends. Where it fails, the passes so far show how far the runtime got.
enum class PlanOutcome {
  Complete,
  Hangs,          ///< Too many elements are left, but no axis has twice its target's.
  DividesByZero,  ///< An axis is shorter than its target.
  NoUsableFactor, ///< The old runtime's failure.
};

/// Whether there is memory for a temporary of the second extent, beside the pass's input.
using TemporaryFits = std::function<bool(const Extent& input, const Extent& temporary)>;

/// SDK 1.3 and later. In each pass every axis shrinks by the smallest prime factor of what is left
/// of its ratio. Where a temporary does not fit, the next factor is folded in too.
PlanOutcome plan_by_primes(Extent input, const Extent& output, const TemporaryFits& fits,
                           std::vector<ReductionPass>& passes);

/// Before 1.3, as far as the forum's reports show. One axis shrinks at a time, x first, by the
/// largest factor up to `max_factor` that divides its length and does not take it below its target.
PlanOutcome plan_by_small_factors(Extent input, const Extent& output, unsigned max_factor,
                                  std::vector<ReductionPass>& passes);

} // namespace brooksim
