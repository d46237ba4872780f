// What machine code costs on a card, in the manner of AMD's Stream KernelAnalyzer.
//
// The ALUs, the fetch units, the export units and memory all work at once, so a thread takes as
// long as the slowest of them. That is an upper bound on speed, which tuned kernels came within 15%
// of.
#pragma once

#include "sim/chip/board.h"
#include "sim/cost/code.h"

#include <map>

namespace brooksim::cost {

/// What one thread does.
struct Work {
  double bundles = 0;
  double operations = 0;        ///< The slots that they fill,
  double t_operations = 0;      ///< those of them that no slot but t could take,
  double double_operations = 0; ///< and those that are on doubles.
  double fetches = 0, exports = 0;
  double bytes = 0; ///< To or from video memory.

  void add(const Work& other, double times);
};

/// The bytes in an element of each `iN` and `oN`. For one that is missing, they are inferred from
/// the components that the shader uses.
struct ElementSizes {
  std::map<unsigned, unsigned> inputs, outputs;
};

/// `runs` says how often the thread's wavefront runs each block.
Work work_of(const Code& code, const Chip& chip, std::span<const double> runs,
             const ElementSizes& sizes);

/// One run of each block: both arms of a branch, and one iteration of a loop.
std::vector<double> each_block_once(const Code& code);
/// One iteration of one loop.
std::vector<double> each_block_once(const Code& code, const Loop& loop);

enum class Bottleneck : std::uint8_t { Alu, Fetch, Export, Memory };
std::string_view name(Bottleneck bottleneck);

struct Estimate {
  std::array<double, 4> clocks; ///< That a thread costs the chip, by Bottleneck.
  Bottleneck bottleneck;
  double threads_per_second;
  unsigned wavefronts; ///< In flight on a SIMD.

  double clocks_of(Bottleneck unit) const { return clocks[static_cast<std::size_t>(unit)]; }
};

Estimate estimate(const Work& work, unsigned registers, const Board& board);

/// How many wavefronts a SIMD holds if each thread needs this many registers.
unsigned wavefronts_in_flight(unsigned registers, const Board& board);
/// How many it takes for the others' bundles to fill the wait for a fetch.
double wavefronts_to_hide_fetch(const Work& work);

} // namespace brooksim::cost
