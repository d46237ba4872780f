// Feeds our scanner's tokens to Boost.Wave in place of its own lexer's. Only preprocess.cpp
// includes this, since Wave is slow to compile.
//
// Wave carries a token's position through every expansion and never reads its column, so the column
// holds the token's index in `Sources`. That is how what comes out is traced to what was written.
#pragma once

#include "grammar/brook/input_limits.h"
#include "grammar/brook/preprocess/sources.h"
#include "grammar/rejection.h"

// GCC cannot see that Wave's strings never free the empty one that they share.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wfree-nonheap-object"
#include <boost/wave.hpp>
#include <boost/wave/cpplexer/cpp_lex_iterator.hpp>
#include <boost/wave/cpplexer/cpp_lex_token.hpp>
#pragma GCC diagnostic pop

#include <fmt/format.h>

#include <optional>
#include <unordered_map>

namespace brooksim {

namespace wave = boost::wave;
using WaveToken = wave::cpplexer::lex_token<>;
using WavePosition = WaveToken::position_type;

/// Wave's own tokens have small columns, which must not pass for indices.
constexpr std::size_t first_index_column = std::size_t{1} << 30;

inline std::string_view text_of(const WaveToken& token) {
  return {token.get_value().data(), token.get_value().size()};
}

/// Wave's own IS_CATEGORY mixes two enums, which C++20 deprecates.
inline bool is_in_category(const WaveToken& token, wave::token_category category) {
  const auto bits = static_cast<unsigned>(wave::token_id(token)) ^ static_cast<unsigned>(category);
  return (bits & static_cast<unsigned>(wave::TokenTypeMask)) == 0;
}

/// Wave asks for a pair of iterators over characters, but only hands them on to the lexer.
struct WaveInput {
  using iterator_category = std::forward_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  const Sources* sources = nullptr;
  Reading reading;

  // Named by Wave's concept check, and never called.
  reference operator*() const;
  WaveInput& operator++();
  WaveInput operator++(int);
  bool operator==(const WaveInput&) const;
};

class WaveLexer final : public wave::cpplexer::lex_input_interface<WaveToken> {
public:
  explicit WaveLexer(const WaveInput& input) : sources_(*input.sources), rest_(input.reading) {}

  WaveToken& get(WaveToken& result) override {
    while (ready_.empty() && rest_.first < rest_.last)
      prepare();
    if (ready_.empty())
      return result = std::exchange(ended_, true) ? WaveToken()
                                                  : WaveToken(wave::T_EOF, "", WavePosition(path_));
    result = ready_.front();
    ready_.pop_front();
    return result;
  }

  void set_position(const WavePosition&) override {}
  bool has_include_guards(std::string&) const override { return false; }

private:
  /// Makes ready the next token, or the start of a directive, with the white space before and
  /// after.
  void prepare() {
    const std::size_t index = rest_.first;
    const Token& token = sources_.tokens()[index];
    if (token.location.file != file_) {
      file_ = token.location.file;
      path_ = file_->path.c_str();
    }
    if (token.starts_line && token.in_directive) {
      rest_.first = prepare_directive(index);
    } else if (index == variadic_) {
      ++rest_.first; // gcc's `args...` is C99's `...`.
    } else if (token.in_directive && token == "," &&
               token_at(sources_.tokens(), index + 1) == "##" &&
               is_variadic(token_at(sources_.tokens(), index + 2))) { // gcc's idiom.
      push(wave::T_IDENTIFIER, "__VA_OPT__", index);
      push(wave::T_LEFTPAREN, "(", index);
      push(wave::T_COMMA, ",", index);
      push(wave::T_RIGHTPAREN, ")", index);
      rest_.first += 2;
    } else {
      if (token.follows_space && !token.starts_line)
        push(wave::T_SPACE, " ", index);
      push(wave_id(token), is_variadic(token) ? "__VA_ARGS__" : token.text, index);
      ++rest_.first;
    }
    if (rest_.first == rest_.last || sources_.tokens()[rest_.first].starts_line)
      push(wave::T_NEWLINE, "\n", index);
  }

  /// Returns the index of the first token that is still to come.
  std::size_t prepare_directive(std::size_t index) {
    const std::size_t end = sources_.line_end(index);
    const Tokens line = sources_.tokens().subspan(index, end - index);
    if (line.size() > max_directive_tokens)
      reject(line[0].location,
             fmt::format("this directive has more than {} tokens", max_directive_tokens));
    const Token& name = token_at(line, 1);
    const Token& operand = token_at(line, 2);
    variadic_ = name == "define" ? find_named_variadic(index) : std::nullopt;

    if (name == "include" && operand.kind == TokenKind::HeaderName) {
      push(operand.text.starts_with('<') ? wave::T_PP_HHEADER : wave::T_PP_QHEADER,
           fmt::format("#include {}", operand.text), index);
      return end;
    }
    // What follows these is ignored, as old compilers ignored it.
    if (is_one_of(name, "else", "endif")) {
      push(name == "else" ? wave::T_PP_ELSE : wave::T_PP_ENDIF, name.text, index);
      return end;
    }
    if (is_one_of(name, "ifdef", "ifndef", "undef") && operand.is_word()) {
      push(name == "undef"   ? wave::T_PP_UNDEF
           : name == "ifdef" ? wave::T_PP_IFDEF
                             : wave::T_PP_IFNDEF,
           name.text, index);
      push(wave::T_SPACE, " ", index + 2);
      push(wave::T_IDENTIFIER, operand.text, index + 2);
      return end;
    }
    if (is_one_of(name, "if", "elif", "define", "include") && line.size() > 2) {
      push(name == "if"       ? wave::T_PP_IF
           : name == "elif"   ? wave::T_PP_ELIF
           : name == "define" ? wave::T_PP_DEFINE
                              : wave::T_PP_INCLUDE,
           name.text, index);
      return index + 2;
    }
    // Our hooks see to all the rest, unless it is within a false #if.
    push(wave::T_PP_PRAGMA, "#pragma", index);
    return end;
  }

  /// The index of the `args` in `#define LOG(format, args...)`, given that of the `#`.
  std::optional<std::size_t> find_named_variadic(std::size_t directive) const {
    const Tokens line =
        sources_.tokens().subspan(directive, sources_.line_end(directive) - directive);
    if (token_at(line, 3) != "(" || line[3].follows_space)
      return std::nullopt;
    std::size_t at = 4;
    while (token_at(line, at).is_word() && token_at(line, at + 1) == ",")
      at += 2;
    if (token_at(line, at).is_word() && token_at(line, at + 1) == "...")
      return directive + at;
    return std::nullopt;
  }

  /// Whether it stands for the variable arguments in a macro's definition.
  bool is_variadic(const Token& token) const {
    return token.in_directive &&
           (token == "__VA_ARGS__" || (variadic_ && token == sources_.tokens()[*variadic_].text));
  }

  static wave::token_id wave_id(const Token& token) {
    using namespace wave;
    // Only the punctuators that mean something in a macro or an #if.
    // clang-format off
    static const std::unordered_map<std::string_view, token_id> punctuators{
        {"(", T_LEFTPAREN}, {")", T_RIGHTPAREN}, {",", T_COMMA}, {"...", T_ELLIPSIS},
        {"#", T_POUND}, {"##", T_POUND_POUND}, {"?", T_QUESTION_MARK}, {":", T_COLON},
        {"+", T_PLUS}, {"-", T_MINUS}, {"*", T_STAR}, {"/", T_DIVIDE}, {"%", T_PERCENT},
        {"&", T_AND}, {"|", T_OR}, {"^", T_XOR}, {"~", T_COMPL}, {"!", T_NOT},
        {"<<", T_SHIFTLEFT}, {">>", T_SHIFTRIGHT}, {"&&", T_ANDAND}, {"||", T_OROR},
        {"==", T_EQUAL}, {"!=", T_NOTEQUAL}, {"<", T_LESS}, {"<=", T_LESSEQUAL},
        {">", T_GREATER}, {">=", T_GREATEREQUAL}};
    // clang-format on
    switch (token.kind) {
    case TokenKind::Word: return T_IDENTIFIER;
    case TokenKind::Number: return T_INTLIT;
    case TokenKind::Character: return T_CHARLIT;
    case TokenKind::String: return T_STRINGLIT;
    default: break;
    }
    const auto found = punctuators.find(token.text);
    return found == punctuators.end() ? T_SEMICOLON : found->second;
  }

  void push(wave::token_id id, std::string_view text, std::size_t index) {
    const std::uint32_t line = sources_.tokens()[index].location.line;
    ready_.emplace_back(id, WaveToken::string_type(text.data(), text.size()),
                        WavePosition(path_, line, first_index_column + index));
  }

  const Sources& sources_;
  Reading rest_;
  const SourceFile* file_ = nullptr;
  WaveToken::string_type path_; ///< Of `file_`, for `__FILE__`.
  std::deque<WaveToken> ready_;
  std::optional<std::size_t> variadic_; ///< The named variadic parameter of the last directive.
  bool ended_ = false;
};

} // namespace brooksim

template <>
struct boost::wave::cpplexer::new_lexer_gen<brooksim::WaveInput> {
  static lex_input_interface<brooksim::WaveToken>* new_lexer(const brooksim::WaveInput& input,
                                                             const brooksim::WaveInput&,
                                                             const brooksim::WavePosition&,
                                                             language_support) {
    return new brooksim::WaveLexer(input); // The iterator owns it.
  }
};
