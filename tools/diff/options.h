// What the options of `diff` ask of the library.
#pragma once

#include "tools/diff/comparison.h"

#include <filesystem>

namespace brooksim::diff {

struct Options {
  std::vector<std::string> sides; ///< Two, each `ENGINE[:ARITH]`; none unless engines are compared.
  Tolerance tolerance;
  std::filesystem::path image;

  // These are how `brooksim diff` speaks to a program that runs apart from it.

  /// Takes the place of stderr and the exit status: a digit, the Verdict, and then the report.
  std::filesystem::path report_file;
  bool scramble = false; ///< Run with a Scrambler.
};

/// The values are the exit statuses of `brooksim diff`.
enum class Verdict { Same = 0, Different = 1, CouldNotCompare = 2 };

} // namespace brooksim::diff
