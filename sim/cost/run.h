// Runs machine code, to see which paths its wavefronts take, and to test it against the engines.
#pragma once

#include "sim/cost/threads.h"

namespace brooksim::cost {

/// All that lies outside the SIMD.
class Surroundings {
public:
  virtual ~Surroundings() = default;

  /// Empty past the end of what is bound.
  virtual std::optional<Words4> constant(unsigned buffer, Word slot) = 0;
  virtual Extent size(unsigned texture) = 0;
  virtual Words4 texel(unsigned texture, std::uint32_t x, std::uint32_t y) = 0;
  /// A word of `g[]` or of the UAV; null outside it.
  virtual Word* linear(std::uint64_t word) = 0;
  virtual void output(unsigned /*number*/, Point /*pixel*/, unsigned /*place*/, Word /*word*/) {}

  /// What it has cost so far to answer.
  virtual std::size_t bytes_downloaded() const { return 0; }
};

struct Paths {
  std::vector<std::uint64_t> runs; ///< For each block, how often a wavefront ran it.
  std::uint64_t effort = 0; ///< Of effort_of(), times the threads of a full wavefront or group.
};

/// Stops once the effort passes `max_effort`. The threads of a group run in lockstep here, which is
/// one of the orders that its barriers allow.
Paths run(const Code& code, const il::Shader& shader, const Team& team, Surroundings& surroundings,
          std::uint64_t max_effort);

} // namespace brooksim::cost
