#include "grammar/il/scan.h"

#include "grammar/rejection.h"

#include <fmt/format.h>

#include <algorithm>

namespace brooksim::il {
namespace {

/// It also bounds the nesting of brackets, and so the parser's recursion.
constexpr std::size_t max_line_tokens = 500;

bool is_decimal(char c) { return c >= '0' && c <= '9'; }
bool is_lower_case(char c) { return c >= 'a' && c <= 'z'; }
bool is_alphanumeric(char c) { return is_lower_case(c) || is_decimal(c); }
bool ends_line(char c) { return c == '\n' || c == '\r'; }

} // namespace

Scanner::Scanner(const SourceFile& file) : file_(file), text_(file.text) {
  for (char& c : text_)
    if (c >= 'A' && c <= 'Z')
      c += 'a' - 'A';
  if (text_.starts_with(byte_order_mark))
    at_ = line_start_ = byte_order_mark.size();
}

const std::vector<Token>& Scanner::next_line() {
  tokens_.clear();
  while (at_ < text_.size()) {
    if (ends_line(peek())) {
      skip_line_ending();
      if (!tokens_.empty())
        return tokens_;
    } else if (open_comment_.file) {
      const bool closes = peek() == '*' && peek(1) == '/';
      at_ += closes ? 2 : 1;
      if (closes)
        open_comment_ = {};
    } else if (peek() == '/' && peek(1) == '*') {
      open_comment_ = here();
      at_ += 2;
    } else if (peek() == ';') {
      skip_while([](char c) { return !ends_line(c); });
    } else if (peek() == ' ' || peek() == '\t' || peek() == '\f' || peek() == '\v') {
      ++at_;
    } else {
      const std::size_t start = at_;
      Location location = here();
      if (tokens_.size() == max_line_tokens)
        reject(location, fmt::format("the line has more than {} tokens", max_line_tokens),
               "IL has one instruction to a line");
      const Token::Kind kind = skip_token();
      location.length = at_ - start;
      tokens_.push_back({kind, std::string_view(text_).substr(start, at_ - start), location});
    }
  }
  if (open_comment_.file)
    reject(open_comment_, "this comment has no end", "close it with */");
  return tokens_;
}

char Scanner::peek(std::size_t ahead) const {
  return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
}

Location Scanner::here() const {
  return {&file_, line_, static_cast<std::uint32_t>(at_ - line_start_ + 1)};
}

void Scanner::skip_line_ending() {
  at_ += peek() == '\r' && peek(1) == '\n' ? 2 : 1;
  line_start_ = at_;
  ++line_;
}

void Scanner::skip_while(bool (*belongs)(char)) {
  while (at_ < text_.size() && belongs(text_[at_]))
    ++at_;
}

Token::Kind Scanner::skip_token() {
  const char first = peek(), before = at_ > 0 ? text_[at_ - 1] : ' ';
  const bool follows_register = is_alphanumeric(before) || before == ']' || before == ')';
  if (is_decimal(first) || (first == '.' && is_decimal(peek(1)) && !follows_register)) {
    skip_number();
    return Token::Kind::Number;
  }
  ++at_;
  if (first == '.') {
    skip_components();
    return Token::Kind::Components;
  }
  if (is_lower_case(first) || (first == '_' && is_alphanumeric(peek()))) {
    skip_while(is_alphanumeric);
    return first == '_' ? Token::Kind::Suffix : Token::Kind::Word;
  }
  if (static_cast<unsigned char>(first) >= 0x80) // the rest of a UTF-8 character
    skip_while([](char c) { return (c & 0xC0) == 0x80; });
  return Token::Kind::Other;
}

/// An underscore is a place in `.y_w`, but starts a modifier in `.y_neg(y)` and `.y_x2`.
void Scanner::skip_components() {
  for (skip_while(is_alphanumeric); peek() == '_';) {
    const std::size_t underscore = at_++;
    skip_while(is_alphanumeric);
    const auto run = std::string_view(text_).substr(underscore, at_ - underscore);
    if (run.find_first_not_of("_xyzwrgba01") != std::string_view::npos) {
      at_ = underscore;
      return;
    }
  }
}

void Scanner::skip_number() {
  const bool is_hex = peek() == '0' && peek(1) == 'x';
  skip_while([](char c) { return is_alphanumeric(c) || c == '.'; });
  if (!is_hex && text_[at_ - 1] == 'e' && (peek() == '+' || peek() == '-')) {
    ++at_;
    skip_while(is_alphanumeric);
  }
}

} // namespace brooksim::il
