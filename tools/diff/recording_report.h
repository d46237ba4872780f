// The report of `diff --against`, as text and as JSON.
#pragma once

#include "tools/diff/recording.h"
#include "tools/diff/transcript.h"

namespace brooksim::diff {

/// Counts, and the first few differences. It points into the texts.
struct TextReport {
  struct Cells {
    std::size_t compared = 0; ///< Of these:
    std::size_t different = 0, within_tolerance = 0;
    std::size_t respelt = 0;      ///< Equal in value, but not in text.
    std::size_t respaced = 0;     ///< Not different, but after other white space.
    std::size_t moved = 0;        ///< Different only in where they stand in a picture.
    std::size_t undetermined = 0; ///< Unequal, but not determined by the program.
  };
  /// Part of a line of the output, with the recording beside it.
  using Row = std::vector<Pair>;

  Cells cells;
  long double largest_gap = 0; ///< Between two finite numbers that differ.
  std::vector<Pair> differences;
  std::vector<Row> rows;
  std::size_t unequal_rows = 0;
};

TextReport compare(const Texts& texts);

/// `name` is the recording's.
std::string to_text(const TextReport& report, const Ignored& ignored, const std::string& name);
std::string to_json(const TextReport& report, const Ignored& ignored, const std::string& name);

} // namespace brooksim::diff
