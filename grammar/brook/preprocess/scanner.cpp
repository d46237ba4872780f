#include "grammar/brook/preprocess/scanner.h"

#include "grammar/brook/input_limits.h"
#include "grammar/rejection.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

namespace brooksim {
namespace {

using namespace std::string_view_literals;

/// Web pages put these where the author typed a space. The first is Latin-1, the rest UTF-8.
constexpr std::array wide_spaces{"\xA0"sv,   "\u00A0"sv, "\u2002"sv, "\u2003"sv, "\u2009"sv,
                                 "\u200B"sv, "\u202F"sv, "\u3000"sv, "\uFEFF"sv};

/// Longest first.
constexpr std::array long_punctuators{"<<="sv, ">>="sv, "..."sv, "->"sv, "++"sv, "--"sv,
                                      "<<"sv,  ">>"sv,  "<="sv,  ">="sv, "=="sv, "!="sv,
                                      "&&"sv,  "||"sv,  "+="sv,  "-="sv, "*="sv, "/="sv,
                                      "%="sv,  "&="sv,  "|="sv,  "^="sv, "##"sv, "::"sv};
constexpr std::string_view short_punctuators = "()[]{};,?~<>.-+=!&|*/%^#:";
constexpr char dos_end_mark = '\x1A';

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$';
}
bool is_line_end(char c) { return c == '\n' || c == '\r'; }
bool is_blank(char c) {
  return c == ' ' || c == '\t' || c == '\f' || c == '\v' || c == dos_end_mark;
}

/// A place in a file. It steps over a backslash at the end of a line as if neither were there.
class SourceCursor {
public:
  explicit SourceCursor(std::string_view text) : text_(text) {
    if (text.starts_with(byte_order_mark))
      offset_ = line_start_ = byte_order_mark.size();
    skip_continuations();
  }

  /// Zero only at the end: a zero byte reads as a space.
  char peek() const {
    if (offset_ == text_.size())
      return '\0';
    return text_[offset_] == '\0' ? ' ' : text_[offset_];
  }

  char peek_second() const {
    SourceCursor next = *this;
    next.advance();
    return next.peek();
  }

  char advance() {
    const char c = peek();
    step();
    passed_ = offset_;
    skip_continuations();
    return c;
  }

  bool accept(std::string_view expected) {
    if (peek() != expected.front())
      return false;
    SourceCursor next = *this;
    for (const char c : expected)
      if (next.advance() != c)
        return false;
    *this = next;
    return true;
  }

  /// Takes `count` bytes as they are, without regard to continuations.
  void take_verbatim(std::size_t count) {
    for (const std::size_t end = offset_ + count; offset_ < end;)
      step();
    passed_ = offset_;
    skip_continuations();
  }

  std::string_view rest() const { return text_.substr(offset_); }
  std::uint32_t offset() const { return offset_; }
  std::uint32_t passed() const { return passed_; } ///< Just after the last character taken.
  Location location() const { return {nullptr, line_, offset_ - line_start_ + 1}; }

private:
  void step() {
    const char c = peek();
    offset_ += c != '\0';
    if (!is_line_end(c))
      return;
    offset_ += c == '\r' && peek() == '\n';
    ++line_;
    line_start_ = offset_;
  }

  void skip_continuations() {
    while (peek() == '\\') {
      const std::size_t end = text_.find_first_not_of(" \t", offset_ + 1);
      if (end == std::string_view::npos || !is_line_end(text_[end]))
        return;
      offset_ = end;
      step();
    }
  }

  std::string_view text_;
  std::uint32_t offset_ = 0, passed_ = 0, line_ = 1, line_start_ = 0;
};

/// Passes a quoted run, or if it is not closed, the rest of the line.
bool pass_quoted(SourceCursor& at, char closing, bool escapes) {
  at.advance();
  while (at.peek() && !is_line_end(at.peek())) {
    const char c = at.advance();
    if (c == closing)
      return true;
    if (c == '\\' && escapes && !is_line_end(at.peek()))
      at.advance();
  }
  return false;
}

void pass_number(SourceCursor& at) {
  while (is_letter(at.peek()) || is_digit(at.peek()) || at.peek() == '.') {
    const char c = at.advance();
    if ((c == 'e' || c == 'E' || c == 'p' || c == 'P') && (at.peek() == '+' || at.peek() == '-'))
      at.advance();
    if (at.peek() == '\'' && (is_digit(at.peek_second()) || is_letter(at.peek_second()))) // 1'000
      at.advance();
  }
}

/// Passes C++'s `R"x(...)x"`, or if it is not closed, the rest of the text.
bool pass_raw_string(SourceCursor& at) {
  constexpr std::size_t max_delimiter = 16;
  const std::string_view rest = at.rest();
  for (const std::string_view prefix : {"R\""sv, "LR\""sv, "uR\""sv, "UR\""sv, "u8R\""sv}) {
    if (!rest.starts_with(prefix))
      continue;
    const std::string_view head = rest.substr(prefix.size(), max_delimiter + 1);
    const std::size_t open = head.find_first_of("()\\ \t\r\n");
    if (open == std::string_view::npos || head[open] != '(')
      return false;
    const std::string closing = fmt::format("){}\"", head.substr(0, open));
    const std::size_t end = rest.find(closing, prefix.size() + open);
    at.take_verbatim(end == std::string_view::npos ? rest.size() : end + closing.size());
    return true;
  }
  return false;
}

TokenKind pass_token(SourceCursor& at, bool after_include) {
  const char c = at.peek();
  if (pass_raw_string(at))
    return TokenKind::Stray;
  if (is_letter(c)) {
    while (is_letter(at.peek()) || is_digit(at.peek()))
      at.advance();
    return TokenKind::Word;
  }
  if (is_digit(c) || (c == '.' && is_digit(at.peek_second()))) {
    pass_number(at);
    return TokenKind::Number;
  }
  if (after_include && (c == '<' || c == '"'))
    return pass_quoted(at, c == '<' ? '>' : '"', false) ? TokenKind::HeaderName : TokenKind::Stray;
  if (c == '"')
    return pass_quoted(at, c, true) ? TokenKind::String : TokenKind::Stray;
  if (c == '\'')
    return pass_quoted(at, c, true) ? TokenKind::Character : TokenKind::Stray;
  for (const std::string_view punctuator : long_punctuators)
    if (at.accept(punctuator))
      return TokenKind::Punctuator;
  at.advance();
  if (short_punctuators.find(c) != std::string_view::npos)
    return TokenKind::Punctuator;
  while ((c & 0xC0) == 0xC0 && (at.peek() & 0xC0) == 0x80) // The rest of a UTF-8 character.
    at.advance();
  return TokenKind::Stray;
}

std::optional<TokenKind> pass_comment(SourceCursor& at) {
  if (at.accept("//")) {
    while (at.peek() && !is_line_end(at.peek()))
      at.advance();
    return TokenKind::Comment;
  }
  if (!at.accept("/*"))
    return std::nullopt;
  while (!at.accept("*/"))
    if (!at.advance())
      return TokenKind::UnclosedComment;
  return TokenKind::Comment;
}

/// Passes one piece of white space, but not the end of a line.
bool pass_space(SourceCursor& at) {
  if (is_blank(at.peek())) {
    at.advance();
    return true;
  }
  if (at.peek() & 0x80)
    for (const std::string_view space : wide_spaces)
      if (at.accept(space))
        return true;
  return false;
}

/// A warning if a backslash draws a line of code into this `//` comment.
std::optional<Diagnostic> find_swallowed_line(const Token& comment) {
  const std::string_view text = comment.text;
  Location at = comment.location;
  for (std::size_t begin = 0, end = 0; (end = text.find_first_of("\r\n", begin)) != text.npos;) {
    const std::size_t backslash = text.rfind('\\', end);
    const std::size_t next = end + (text.substr(end, 2) == "\r\n" ? 2 : 1);
    const std::string_view line =
        text.substr(std::min(text.find_first_not_of(" \t", next), text.size()));
    if (!line.empty() && !is_line_end(line[0]) && line[0] != '\\' && !line.starts_with("//")) {
      at.column += backslash - begin;
      at.length = 1;
      const bool may_be_half = (text[backslash - 1] & 0x80) != 0;
      return Diagnostic{
          Severity::Warning, at, "this comment ends with a backslash, so it swallows the next line",
          may_be_half ? "the backslash may be half of a character in Shift-JIS, GBK or Big5: "
                        "save the file as UTF-8, or end the comment with a full stop"
                      : "remove the backslash, or start the next line with // too"};
    }
    begin = next;
    ++at.line;
    at.column = 1;
  }
  return std::nullopt;
}

std::string_view spelling(std::string_view written, Spellings& spellings) {
  if (written.find_first_of("\r\n") == std::string_view::npos)
    return written;
  std::string& joined = spellings.emplace_back();
  for (SourceCursor at(written); at.peek();)
    joined += at.advance();
  return joined;
}

/// Visits the tokens, comments and line ends of any text. The last line has an end too.
template <class Visit>
void for_each_token(std::string_view text, Visit visit) {
  bool in_directive = false, after_include = false, follows_space = false;
  std::size_t on_line = 0; // Tokens so far.
  for (SourceCursor at(text);;) {
    if (pass_space(at)) {
      follows_space = true;
      continue;
    }
    Token token{.location = at.location(), .begin = at.offset(), .end = at.offset()};
    if (!at.peek() || is_line_end(at.peek())) {
      token.kind = TokenKind::LineEnd;
      token.in_directive = std::exchange(in_directive, false);
      visit(token);
      if (!at.advance())
        return;
      on_line = 0;
      after_include = false;
      continue;
    }
    const std::optional<TokenKind> comment = pass_comment(at);
    token.kind = comment ? *comment : pass_token(at, after_include);
    token.end = at.passed();
    token.location.length = token.end - token.begin;
    token.text = text.substr(token.begin, token.location.length);
    token.follows_space = std::exchange(follows_space, comment.has_value());
    if (!comment) {
      token.starts_line = on_line++ == 0;
      in_directive = in_directive || (token.starts_line && token == "#");
      after_include = in_directive && on_line == 2 && token == "include";
    }
    token.in_directive = in_directive;
    visit(token);
  }
}

} // namespace

std::vector<Token> written_tokens(std::string_view text) {
  std::vector<Token> tokens;
  for_each_token(text, [&](Token token) {
    if (token.kind == TokenKind::Comment || token.kind == TokenKind::UnclosedComment ||
        (token.kind == TokenKind::LineEnd && !token.in_directive))
      return;
    if (token.is_word() && !tokens.empty() && tokens.back().is_directive("")) {
      tokens.back().text = token.text;
      tokens.back().end = token.end;
      return;
    }
    if (token.starts_line && token.in_directive) {
      token.kind = TokenKind::Directive;
      token.text = {};
    } else if (token == ">=") {
      Token& closer = tokens.emplace_back(token);
      closer.text.remove_suffix(1);
      token.text.remove_prefix(1);
      closer.end = ++token.begin;
    }
    tokens.push_back(token);
  });
  const auto end = static_cast<std::uint32_t>(text.size());
  tokens.push_back({.begin = end, .end = end, .kind = TokenKind::LineEnd});
  return tokens;
}

Diagnostics scan(const SourceFile& file, std::vector<Token>& tokens, Spellings& spellings) {
  if (file.text.find('\0') != std::string::npos)
    reject({&file}, "this file holds zero bytes, so it is UTF-16 or not text at all",
           "save it as UTF-8");

  Diagnostics warnings;
  for_each_token(file.text, [&](Token token) {
    token.location.file = &file;
    if (token.kind == TokenKind::UnclosedComment)
      reject({&file, token.location.line, token.location.column}, "this comment is never closed",
             "end it with */");
    if (token.kind == TokenKind::Comment && token.text.starts_with("//") &&
        warnings.size() <= max_warnings)
      if (std::optional<Diagnostic> warning = find_swallowed_line(token))
        warnings.push_back(std::move(*warning));
    if (token.kind == TokenKind::Comment || token.kind == TokenKind::LineEnd)
      return;
    if (tokens.size() == max_tokens)
      reject(token.location, fmt::format("the source has more than {} tokens", max_tokens));
    token.text = spelling(token.text, spellings);
    tokens.push_back(token);
  });
  return warnings;
}

std::vector<std::string_view> lines_of(const SourceFile& file) {
  std::string_view rest = file.text;
  if (rest.starts_with(byte_order_mark))
    rest.remove_prefix(byte_order_mark.size());
  std::vector<std::string_view> lines;
  for (std::size_t end = 0; (end = rest.find_first_of("\r\n")) != std::string_view::npos;) {
    lines.push_back(rest.substr(0, end));
    rest.remove_prefix(end + (rest.substr(end, 2) == "\r\n" ? 2 : 1));
  }
  lines.push_back(rest);
  return lines;
}

TokenKind kind_of(std::string_view text) {
  SourceCursor at(text);
  return text.empty() ? TokenKind::Stray : pass_token(at, false);
}

} // namespace brooksim
