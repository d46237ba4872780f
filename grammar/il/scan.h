// Cuts IL into lines of tokens, without its comments.
#pragma once

#include "base/source.h"

#include <vector>

namespace brooksim::il {

struct Token {
  enum class Kind : std::uint8_t { Word, Suffix, Components, Number, Other };

  Kind kind;
  std::string_view text; ///< In lower case. It lasts as long as the scanner.
  Location location;
};

class Scanner {
public:
  explicit Scanner(const SourceFile& file);

  /// The next line that has tokens, until the next call; empty at the end of the file. Throws
  /// Rejection for an endless comment or line.
  const std::vector<Token>& next_line();

private:
  char peek(std::size_t ahead = 0) const;
  Location here() const;
  void skip_line_ending();
  void skip_while(bool (*belongs)(char));
  Token::Kind skip_token();
  void skip_components();
  void skip_number();

  const SourceFile& file_;
  std::string text_;
  std::size_t at_ = 0, line_start_ = 0;
  std::uint32_t line_ = 1;
  Location open_comment_; ///< Of the `/*` that has yet to end.
  std::vector<Token> tokens_;
};

} // namespace brooksim::il
