// The host's side of both programs.
#pragma once

#include <cstdio>
#include <numeric>
#include <vector>

// 0, 1, 2, ...
inline std::vector<float> counting(unsigned count) {
  std::vector<float> cells(count);
  std::iota(cells.begin(), cells.end(), 0.0f);
  return cells;
}

inline void print(const std::vector<float>& cells, unsigned width) {
  for (std::size_t i = 0; i < cells.size(); ++i)
    std::printf("%4.0f%c", cells[i], (i + 1) % width == 0 ? '\n' : ' ');
}
