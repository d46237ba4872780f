// The state of a definite-assignment analysis: what every path to a point has assigned.
#pragma once

#include "base/source.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>

namespace brooksim {

template <class Cell>
struct Assigned {
  bool is_reached = true; ///< Where no path leads, everything counts as assigned.
  std::set<Cell> cells;
  /// For a cell that only some paths have assigned: the branch or loop at which they met.
  std::map<Cell, Location> partings;

  static Assigned nowhere() { return {.is_reached = false}; }

  bool has(const Cell& cell) const { return !is_reached || cells.contains(cell); }

  /// Adds the paths of `other`, which join these after the statement at `place`.
  void meet(const Assigned& other, const Location& place) {
    if (!is_reached)
      *this = other;
    if (!other.is_reached)
      return;
    partings.insert(other.partings.begin(), other.partings.end());
    std::set<Cell> partial;
    std::ranges::set_symmetric_difference(cells, other.cells,
                                          std::inserter(partial, partial.end()));
    for (const Cell& cell : partial) {
      cells.erase(cell);
      partings.emplace(cell, place);
    }
  }
};

} // namespace brooksim
