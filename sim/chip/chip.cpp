#include "sim/chip/chip.h"

#include <array>

namespace brooksim {

std::span<const Chip> all_chips() {
  static constexpr std::array<Chip, 4> chips{{
      {"rv770", "Radeon HD 4850, 4870", true, true, 64},
      {"rv730", "Radeon HD 4650, 4670", false, true, 32},
      {"rv710", "Radeon HD 4350, 4550", false, true, 32},
      {"rv670", "Radeon HD 3870, FireStream 9170", true, false, 64, false},
  }};
  return chips;
}

} // namespace brooksim
