// The tokens that pass from the scanner, through the preprocessor, to the parser.
#pragma once

#include "base/source.h"

#include <deque>
#include <span>
#include <vector>

namespace brooksim {

enum class TokenKind : std::uint8_t {
  Word, ///< A name or a keyword.
  Number,
  Character,
  String,
  HeaderName, ///< `<stdio.h>` or `"a\b.h"`, after #include.
  Punctuator,
  Stray, ///< What C has no use for, or a quote that is never closed. An error only if it is parsed.

  // The preprocessor and the parser never see these.
  Directive, ///< Spans the `#` and the directive's name. Its text is the name, if there is one.
  Comment,
  UnclosedComment,
  LineEnd, ///< Empty. The last line has one too.
};

struct Token {
  std::string_view text;
  Location location;                ///< For a macro's own text, the name in the outermost call.
  std::uint32_t begin = 0, end = 0; ///< Bytes of the file. Within a macro call, all of the call.
  TokenKind kind = TokenKind::Stray;
  bool starts_line = false;
  bool follows_space = false;
  bool in_directive = false;

  bool operator==(std::string_view spelling) const { return text == spelling; }
  bool is_word() const { return kind == TokenKind::Word; }
  bool is_directive(std::string_view name) const {
    return kind == TokenKind::Directive && text == name;
  }
  bool ends_directive() const { return kind == TokenKind::LineEnd && in_directive; }
};

using Tokens = std::span<const Token>;

/// Holds the text of tokens that is in no file: those that were pasted, or continued over lines.
using Spellings = std::deque<std::string>;

/// The token at `index`, or an empty one outside `tokens`, so that a search may look either way.
inline const Token& token_at(Tokens tokens, std::size_t index) {
  static constexpr Token none;
  return index < tokens.size() ? tokens[index] : none;
}

/// Whether the token is spelt as one of the `choices`.
template <class... Choices>
bool is_one_of(const Token& token, const Choices&... choices) {
  return ((token.text == std::string_view(choices, sizeof choices - 1)) || ...);
}

} // namespace brooksim
