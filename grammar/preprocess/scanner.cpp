#include "grammar/preprocess/scanner.h"

#include "grammar/input_limits.h"
#include "grammar/rejection.h"

#include <fmt/core.h>

#include <array>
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
class Cursor {
public:
  explicit Cursor(std::string_view text) : text_(text) {
    if (text.starts_with(byte_order_mark))
      offset_ = line_start_ = byte_order_mark.size();
    skip_continuations();
  }

  /// Zero at the end.
  char peek() const { return offset_ < text_.size() ? text_[offset_] : '\0'; }

  char peek_second() const {
    Cursor next = *this;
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
    Cursor next = *this;
    for (const char c : expected)
      if (next.advance() != c)
        return false;
    *this = next;
    return true;
  }

  std::uint32_t offset() const { return offset_; }
  std::uint32_t passed() const { return passed_; } ///< Just after the last character taken.
  Location location(const SourceFile& file) const {
    return {&file, line_, offset_ - line_start_ + 1};
  }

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
bool pass_quoted(Cursor& at, char closing, bool escapes) {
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

void pass_number(Cursor& at) {
  while (is_letter(at.peek()) || is_digit(at.peek()) || at.peek() == '.') {
    const char c = at.advance();
    if ((c == 'e' || c == 'E' || c == 'p' || c == 'P') && (at.peek() == '+' || at.peek() == '-'))
      at.advance();
  }
}

TokenKind pass_token(Cursor& at, bool after_include) {
  const char c = at.peek();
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

/// Passes one piece of white space or one comment, but not the end of a line.
bool pass_space(Cursor& at, const SourceFile& file) {
  const Location start = at.location(file);
  if (is_blank(at.peek())) {
    at.advance();
    return true;
  }
  if (at.accept("//")) {
    while (at.peek() && !is_line_end(at.peek()))
      at.advance();
    return true;
  }
  if (at.accept("/*")) {
    while (!at.accept("*/"))
      if (!at.advance())
        reject(start, "this comment is never closed", "end it with */");
    return true;
  }
  if (at.peek() & 0x80)
    for (const std::string_view space : wide_spaces)
      if (at.accept(space))
        return true;
  return false;
}

std::string_view spelling(std::string_view written, Spellings& spellings) {
  if (written.find_first_of("\r\n") == std::string_view::npos)
    return written;
  std::string& joined = spellings.emplace_back();
  for (Cursor at(written); at.peek();)
    joined += at.advance();
  return joined;
}

} // namespace

void scan(const SourceFile& file, std::vector<Token>& tokens, Spellings& spellings) {
  const std::string_view text = file.text;
  if (text.find('\0') != std::string_view::npos)
    reject({&file}, "this file holds zero bytes, so it is UTF-16 or not text at all",
           "save it as UTF-8");

  bool in_directive = false;
  std::size_t on_line = 0; // Tokens so far.
  bool follows_space = false;
  for (Cursor at(text); at.peek();) {
    if (pass_space(at, file)) {
      follows_space = true;
      continue;
    }
    if (is_line_end(at.peek())) {
      at.advance();
      on_line = 0;
      continue;
    }
    Token token{.location = at.location(file), .begin = at.offset()};
    token.kind = pass_token(at, in_directive && on_line == 2 && tokens.back() == "include");
    token.end = at.passed();
    token.location.length = token.end - token.begin;
    token.text = spelling(text.substr(token.begin, token.location.length), spellings);
    token.starts_line = on_line++ == 0;
    token.follows_space = std::exchange(follows_space, false);
    if (token.starts_line)
      in_directive = token == "#";
    token.in_directive = in_directive;
    if (tokens.size() == max_tokens)
      reject(token.location, fmt::format("the source has more than {} tokens", max_tokens));
    tokens.push_back(token);
  }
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
  Cursor at(text);
  return text.empty() ? TokenKind::Stray : pass_token(at, false);
}

} // namespace brooksim
