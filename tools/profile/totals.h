// What a run would have cost on the card.
#pragma once

#include "tools/analyze/costed_shader.h"

#include <deque>

namespace brooksim::profile {

struct KernelTotals {
  std::string name;
  Location location;
  std::uint64_t launches = 0, instances = 0;
  double wavefronts = 0;
  cost::Work work;                 ///< Summed over wavefronts; but its bytes over instances.
  std::array<double, 4> seconds{}; ///< By the Bottleneck of each launch.
  bool is_sampled = false;
  bool is_cut_short = false; ///< The figures are too low.
  std::string obstacle;      ///< Why it has no figures, if it has none.
};

struct TransferTotals {
  std::uint64_t count = 0, bytes = 0;
};

struct Totals {
  const Board* board;
  std::deque<KernelTotals> kernels;
  std::array<TransferTotals, 3> transfers{}; ///< By TransferEvent::Kind.
  LineCosts lines;                           ///< Summed over wavefronts.
};

std::string to_text(const Totals& totals);
/// One line, whose "format" is "brooksim-profile".
std::string to_json(const Totals& totals);

} // namespace brooksim::profile
