// C or C++ as it was written, before preprocessing, and small edits to it.
//
// Host code goes to the user's own compiler, which may take other branches of an #if than we would,
// and knows more of the language. So we understand as little of it as we can, and change no more.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace brooksim {

struct RawToken {
  enum Kind {
    Word,
    Other,        ///< A literal, or punctuation.
    Directive,    ///< From the `#` to the end of the directive's name.
    HeaderName,   ///< With its quotes or angle brackets.
    DirectiveEnd, ///< Empty, at the end of the directive's last line.
    End,          ///< Empty, and the last of every text.
  };

  Kind kind;
  std::string_view text;
  std::size_t begin;

  std::size_t end() const { return begin + text.size(); }
  bool is_directive(std::string_view name) const;
};

/// Never fails: a literal that is not closed ends with its line.
std::vector<RawToken> raw_tokens(std::string_view text);

/// LF, CR LF, and CR alone.
std::size_t count_line_breaks(std::string_view text);

/// Replaces bytes `begin` up to `end`.
struct Edit {
  std::size_t begin, end;
  std::string text;
};

/// The line breaks that an edit removes are put back after it, so that lines keep their numbers. Of
/// two edits that overlap, only the one that starts first is made, or else the longer.
std::string apply_edits(std::string_view text, std::vector<Edit> edits);

/// A C++ string literal that holds exactly these bytes.
std::string string_literal(std::string_view bytes);

} // namespace brooksim
