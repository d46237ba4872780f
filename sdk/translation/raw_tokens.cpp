#include "sdk/translation/raw_tokens.h"

#include "grammar/source.h"

#include <fmt/core.h>

#include <algorithm>

namespace brooksim {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_word_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || is_digit(c);
}

class Scanner {
public:
  explicit Scanner(std::string_view text) : text_(text) { skip(byte_order_mark); }

  std::vector<RawToken> scan() && {
    for (skip_blanks(); !at_end(); skip_blanks()) {
      if (peek() == '\n' || peek() == '\r') {
        end_line();
        ++position_;
        continue;
      }
      const std::size_t begin = position_;
      const RawToken::Kind kind = token();
      tokens_.push_back({kind, text_.substr(begin, position_ - begin), begin});
      line_is_new_ = false;
    }
    end_line();
    tokens_.push_back({RawToken::End, {}, text_.size()});
    return std::move(tokens_);
  }

private:
  bool at_end() const { return position_ >= text_.size(); }
  bool at_line_end() const { return at_end() || peek() == '\n' || peek() == '\r'; }
  char peek() const { return at_end() ? '\0' : text_[position_]; }

  bool skip(std::string_view expected) {
    const bool found = text_.substr(position_).starts_with(expected);
    position_ += found ? expected.size() : 0;
    return found;
  }

  bool skip_splice() { return skip("\\\r\n") || skip("\\\n") || skip("\\\r"); }

  void skip_past(std::string_view closer) {
    const std::size_t found = text_.find(closer, position_);
    position_ = found == std::string_view::npos ? text_.size() : found + closer.size();
  }

  void skip_blanks() {
    while (true) {
      if (skip("/*")) {
        skip_past("*/");
      } else if (skip("//")) {
        while (!at_line_end())
          if (!skip_splice())
            ++position_;
      } else if (!skip(" ") && !skip("\t") && !skip("\f") && !skip("\v") && !skip_splice()) {
        return;
      }
    }
  }

  void skip_word() {
    while (is_word_character(peek()))
      ++position_;
  }

  void skip_quoted(char closer, bool has_escapes) {
    for (++position_; !at_line_end();) {
      if (skip_splice() || (has_escapes && (skip("\\\\") || skip("\\\"") || skip("\\'"))))
        continue;
      if (text_[position_++] == closer)
        return;
    }
  }

  void end_line() {
    if (in_directive_)
      tokens_.push_back({RawToken::DirectiveEnd, {}, position_});
    in_directive_ = false;
    line_is_new_ = true;
  }

  RawToken::Kind token() {
    if (line_is_new_ && skip("#")) {
      skip_blanks();
      skip_word();
      in_directive_ = true;
      return RawToken::Directive;
    }
    const char first = peek();
    if ((first == '"' || first == '<') && in_directive_ && tokens_.back().is_directive("include")) {
      skip_quoted(first == '<' ? '>' : '"', false);
      return RawToken::HeaderName;
    }
    if (skip("R\"")) {
      const std::string_view rest = text_.substr(position_);
      skip_past(fmt::format("){}\"", rest.substr(0, rest.find('('))));
    } else if (first == '"' || first == '\'') {
      skip_quoted(first, true);
    } else if (is_digit(first)) {
      do
        skip_word();
      while (skip(".") || skip("'"));
    } else if (is_word_character(first)) {
      skip_word();
      return RawToken::Word;
    } else if (!skip("::") && !skip("->") && !skip("<<") && !skip(">>")) {
      ++position_;
    }
    return RawToken::Other;
  }

  std::string_view text_;
  std::size_t position_ = 0;
  bool line_is_new_ = true;
  bool in_directive_ = false;
  std::vector<RawToken> tokens_;
};

} // namespace

bool RawToken::is_directive(std::string_view name) const {
  return kind == Directive && text.ends_with(name) &&
         !is_word_character(text[text.size() - name.size() - 1]);
}

std::vector<RawToken> raw_tokens(std::string_view text) { return Scanner(text).scan(); }

std::size_t count_line_breaks(std::string_view text) {
  std::size_t count = 0;
  for (std::size_t at = 0; at < text.size(); ++at)
    count += text[at] == '\n' || (text[at] == '\r' && text.substr(at, 2) != "\r\n");
  return count;
}

std::string apply_edits(std::string_view text, std::vector<Edit> edits) {
  std::ranges::sort(edits, [](const Edit& a, const Edit& b) {
    return a.begin != b.begin ? a.begin < b.begin : a.end > b.end;
  });
  std::string result;
  std::size_t copied = 0;
  for (const Edit& edit : edits) {
    if (edit.begin < copied)
      continue;
    result += text.substr(copied, edit.begin - copied);
    result += edit.text;
    const std::string_view removed = text.substr(edit.begin, edit.end - edit.begin);
    for (std::size_t count = count_line_breaks(removed); count > 0; --count)
      result += result.ends_with('\r') ? " \n" : "\n"; // Or the two would be one break.
    copied = edit.end;
  }
  return result += text.substr(copied);
}

std::string string_literal(std::string_view bytes) {
  std::string literal = "\"";
  for (const char c : bytes) {
    if (c == '\n')
      literal += "\\n";
    else if (c == '"' || c == '\\' || (c == '?' && literal.back() == '?')) // "??" starts a trigraph
      literal += {'\\', c};
    else if (c >= ' ' && c <= '~')
      literal += c;
    else
      literal += fmt::format("\\{:03o}", static_cast<unsigned char>(c));
  }
  return literal + '"';
}

} // namespace brooksim
