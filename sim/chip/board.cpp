#include "sim/chip/board.h"

#include <algorithm>
#include <array>

namespace brooksim {

std::span<const Board> all_boards() {
  const auto chip = [](std::string_view name) -> const Chip& {
    return *std::ranges::find(all_chips(), name, &Chip::name);
  };
  static const std::array<Board, 6> boards{{
      {"HD 4870", "rv770", chip("rv770"), 10, 16, 750, 40, 16, 115.2, 256, 248},
      {"HD 4890", "rv790", chip("rv770"), 10, 16, 850, 40, 16, 124.8, 256, 248},
      {"HD 4850", "rv770", chip("rv770"), 10, 16, 625, 40, 16, 63.6, 256, 248},
      {"HD 4670", "rv730", chip("rv730"), 8, 8, 750, 32, 8, 32.0, 128, 248},
      {"HD 4550", "rv710", chip("rv710"), 2, 8, 600, 8, 4, 12.8, 256, 192},
      {"HD 3870", "rv670", chip("rv670"), 4, 16, 775, 16, 16, 72.0, 192, 192},
  }};
  return boards;
}

const Board& board_of(const Chip& chip) {
  return *std::ranges::find(all_boards(), chip.name, &Board::chip_name);
}

} // namespace brooksim
