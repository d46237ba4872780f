// Printed text as a row of cells: numbers, words and signs, whichever C library printed it.
#pragma once

#include "tools/diff/comparison.h"

#include <string_view>
#include <vector>

namespace brooksim::diff {

struct Token {
  enum class Kind : std::uint8_t {
    Text,    ///< A word, a sign, a hexadecimal number or an escape sequence.
    Decimal, ///< `-12`, `0.5`, `1.5e+010`
    Special, ///< An infinity or a NaN: `-inf`, `1.#QNAN0`
  };

  std::string_view text;
  Kind kind = Kind::Text;
  bool starts_line = false;
  /// Its line has neither numbers nor real words, and so may be a picture, which spaces shape.
  bool is_drawn = false;
  std::uint32_t line = 1;
  std::uint32_t gap = 0; ///< The columns of white space before it on its line.

  bool is_number() const { return kind != Kind::Text; }
};

/// Reads tokens one at a time. They point into the text. Non-breaking spaces, a byte-order mark and
/// DOS's end of file count as white space.
class Scanner {
public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  std::optional<Token> next();

private:
  std::optional<Token> take();
  bool rest_of_line_is_drawn() const;

  std::string_view rest_;
  std::uint32_t line_ = 1, column_ = 0;
  bool starts_line_ = true, is_drawn_ = false;
};

std::vector<Token> tokenize(std::string_view text);

/// The length of the terminal's escape sequence with which the text begins, or 0.
std::size_t escape_length(std::string_view text);

enum class Likeness { Different, Close, Equal };

/// Numbers are Equal if they spell one value, and Close if they are within the tolerance. Having
/// fewer digits excuses nothing: %g prints both 0.5 and 0.54, and means them.
Likeness likeness(const Token& a, const Token& b, const Tolerance& tolerance);

/// Of a Decimal.
long double value_of(const Token& token);

/// The same for the usual spellings of one value.
std::size_t hash_of(const Token& token);

} // namespace brooksim::diff
