// The cards that were sold, as far as their speed goes. docs/cost.md says where the figures are
// from.
#pragma once

#include "sim/chip/chip.h"

namespace brooksim {

struct Board {
  std::string_view name;      ///< "HD 4870"
  std::string_view chip_name; ///< "rv790" is a faster `chip`.
  const Chip& chip;
  unsigned simds, lanes_per_simd;
  unsigned megahertz;
  unsigned fetch_units, export_units;
  double gigabytes_per_second;
  unsigned registers;  ///< For each thread of a wavefront, shared by the wavefronts of a SIMD.
  unsigned wavefronts; ///< The most that the whole chip can hold.

  unsigned lanes() const { return simds * lanes_per_simd; }
};

std::span<const Board> all_boards();

/// The card that `--chip` stands for.
const Board& board_of(const Chip& chip);

} // namespace brooksim
