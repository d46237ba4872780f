// Printed text as a row of numbers, words and signs, whichever C library printed it.
#pragma once

#include "inspect/diff/comparison.h"

namespace brooksim::diff {

struct PrintedNumber {
  long double value = 0;
  long double unit = 0; ///< Of its last digit.
  /// Windows prints minus infinity and the usual NaN alike when it rounds them: `-1.#J`.
  bool may_be_nan = false;
  std::string_view fraction; ///< The digits after the point.
  /// Its text drops trailing zeros, as %g and `cout` do: there 0.5 stands for 0.500000.
  bool in_trimmed_text = false;
};

struct Token {
  std::string_view text;
  std::uint32_t line = 1;
  std::uint32_t gap = 0; ///< How much white space comes before it on its line.
  std::optional<PrintedNumber> number;
};

/// The tokens point into `text`. Non-breaking spaces and a byte-order mark count as white space.
std::vector<Token> tokenize(std::string_view text);

enum class Likeness { Different, Close, Equal };

/// Numbers are Close if they are within the tolerance, or the longer rounds to the shorter. That is
/// no excuse if the longer is in trimmed text, since the same format has printed the shorter.
Likeness likeness(const Token& a, const Token& b, const Tolerance& tolerance);

} // namespace brooksim::diff
