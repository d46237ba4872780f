// `diff --against`: pairs the cells of a program's output with those recorded on a real card.
#pragma once

#include "tools/diff/printed.h"

#include <functional>

namespace brooksim::diff {

struct Texts {
  std::string_view simulated, recorded;
  Tolerance tolerance;
  /// For each cell of the output, whether the program leaves its value open. It may be cut short.
  std::vector<bool> undetermined;
};

/// A cell of the output and its counterpart in the recording. One of them may be missing.
struct Pair {
  std::optional<Token> simulated, recorded;
  Likeness likeness = Likeness::Different;
  bool determined = true;

  bool differs() const { return likeness == Likeness::Different && determined; }
};

/// Whether the texts have equally many cells, and none differs from the one in its place.
bool agree(const Texts& texts);

/// Visits every cell of both texts once, in order. Some pair differs unless the texts agree.
void for_each_pair(const Texts& texts, const std::function<void(const Pair&)>& visit);

enum class Change : std::uint8_t {
  None,
  Value,   ///< Another cell stands in its place.
  Unknown, ///< Cells came or went around it.
};

/// What became of each cell of one run's output in another's.
std::vector<Change> find_changes(std::string_view output, std::string_view other);

} // namespace brooksim::diff
