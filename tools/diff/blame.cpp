#include "tools/diff/blame.h"

#include "interp/kernel/reference_engine.h"

#include <cmath>

namespace brooksim::diff {

std::optional<Departure> blame(const core::Kernel& kernel, std::uint32_t seed, Number usual,
                               Number varied, const Replay& replay) {
  const std::unique_ptr<Engine> engine = make_reference_engine();
  if (replay(*engine, kernel).bits != usual.bits)
    return std::nullopt;

  // Most departures move the last bit. The one to name is the one that moves the result far.
  const double gap = std::abs(varied.value() - usual.value());
  const auto is_near_usual = [&](std::size_t departures) {
    const Number found = replay(*engine, vary_arithmetic(kernel, seed, departures).kernel);
    return found.bits != varied.bits && (found.bits == usual.bits || !std::isfinite(gap) ||
                                         std::abs(found.value() - usual.value()) < gap / 2);
  };
  const std::vector<Departure> all = vary_arithmetic(kernel, seed).departures;
  std::size_t near = 0, far = all.size();
  while (far - near > 1) {
    const std::size_t middle = (near + far) / 2;
    (is_near_usual(middle) ? near : far) = middle;
  }
  return all.empty() ? std::nullopt : std::optional(all[near]);
}

} // namespace brooksim::diff
