// A stream declaration is two or more words, then `<...>`, then one of `; , ) =`. No C++ looks like
// that unless one of its words is a keyword such as `new` or `return`. So there is no need to know
// which words are types, and an element type may be a macro or come from any header.
#include "sdk/translation/host_code.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

namespace brooksim {
namespace {

using Tokens = std::span<const RawToken>;

bool is_one_of(const RawToken& token, std::initializer_list<std::string_view> texts) {
  return std::ranges::find(texts, token.text) != texts.end();
}

bool is_qualifier(const RawToken& token) {
  return is_one_of(token, {"static", "extern", "const", "volatile", "auto", "register", "in", "out",
                           "iter", "reduce"});
}

bool starts_other_cpp(const RawToken& token) {
  return is_one_of(token,
                   {"return", "new", "delete", "throw", "else", "do", "case", "sizeof", "operator",
                    "typedef", "using", "template", "typename", "class", "friend", "and", "or"});
}

/// No declaration runs past one of these.
bool is_boundary(const RawToken& token) {
  return token.text == ";" || token.kind == RawToken::Directive ||
         token.kind == RawToken::DirectiveEnd || token.kind == RawToken::End;
}

/// The first of `texts` from `at` on that is not in brackets; or else where the declaration ends.
std::size_t find(Tokens tokens, std::size_t at, std::initializer_list<std::string_view> texts) {
  for (int depth = 0; !is_boundary(tokens[at]); ++at) {
    if (depth == 0 && is_one_of(tokens[at], texts))
      break;
    if (is_one_of(tokens[at], {"(", "[", "{"}))
      ++depth;
    else if (is_one_of(tokens[at], {")", "]", "}"}) && --depth < 0)
      break;
  }
  return at;
}

/// Tokens `begin` up to `end`.
struct Declarator {
  std::size_t begin, end;
  std::optional<std::size_t> closer; ///< The `>` of a stream, whose name is at `begin`.
};

Declarator declarator_at(Tokens tokens, std::size_t begin) {
  if (tokens[begin].kind == RawToken::Word && tokens[begin + 1].text == "<") {
    const std::size_t closer = find(tokens, begin + 2, {">", "<"});
    if (tokens[closer].text == ">" && (is_one_of(tokens[closer + 1], {";", ",", ")", "="}) ||
                                       tokens[closer + 1].kind == RawToken::DirectiveEnd))
      return {begin, find(tokens, closer + 1, {","}), closer};
  }
  // After any other `<`, a comma may be one between the arguments of a template.
  return {begin, find(tokens, begin, {",", "<"}), std::nullopt};
}

struct Specifiers {
  std::string qualifiers; ///< Those that C++ shares.
  std::string type;

  std::string plain() const { return qualifiers + type; }
  std::string stream() const { return fmt::format("{}::brook::Stream< {}> ", qualifiers, type); }
};

std::optional<Specifiers> specifiers_of(Tokens words) {
  if (words.empty() || std::ranges::any_of(words, starts_other_cpp) ||
      is_one_of(words.back(), {"struct", "union", "enum"}))
    return std::nullopt;
  Specifiers specifiers;
  for (const RawToken& word : words) {
    if (!is_qualifier(word))
      specifiers.type += fmt::format("{} ", word.text);
    else if (is_one_of(word, {"static", "extern", "const"}))
      specifiers.qualifiers += fmt::format("{} ", word.text);
  }
  return specifiers.type.empty() ? std::nullopt : std::optional(specifiers);
}

/// The sizes stay where they are, and become the arguments of a constructor.
void edit_stream(Tokens tokens, const Declarator& stream, bool makes_one,
                 std::vector<Edit>& edits) {
  const RawToken &name = tokens[stream.begin], &opener = tokens[stream.begin + 1];
  const Tokens rest = tokens.subspan(*stream.closer);
  const bool has_initializer = rest[1].text == "=";
  const bool is_iterator = has_initializer && rest[2].text == "iter" && rest[3].text == "(";
  if (!makes_one || (has_initializer && !is_iterator)) {
    edits.push_back({opener.begin, rest[0].end(), " "});
    return;
  }
  edits.push_back({opener.begin, opener.end(),
                   fmt::format("(::brook::detail::Declaration(\"{}\", ", name.text)});
  edits.push_back(is_iterator ? Edit{rest[0].begin, rest[3].end(), "), "}
                              : Edit{rest[0].begin, rest[0].end(), "))"});
}

/// Makes the edits for a declaration whose words are `begin` up to `end`, if it is one with
/// streams.
void edit_declaration(Tokens tokens, std::size_t begin, std::size_t end, std::vector<Edit>& edits) {
  const std::size_t first = tokens[end].text == "*" ? end : end - 1;
  const std::optional<Specifiers> specifiers = specifiers_of(tokens.subspan(begin, first - begin));
  if (!specifiers || tokens[first].text == "operator")
    return;
  const bool is_parameter = begin > 0 && is_one_of(tokens[begin - 1], {"(", ","});
  const bool makes_streams = !is_parameter && tokens[begin].text != "extern";

  // Where streams and other variables are declared together, each run becomes a declaration.
  bool after_stream = false;
  for (Declarator declarator = declarator_at(tokens, first);;
       declarator = declarator_at(tokens, declarator.end + 1)) {
    const bool is_stream = declarator.closer.has_value();
    if (is_stream != after_stream) {
      const std::string type = is_stream ? specifiers->stream() : specifiers->plain();
      const RawToken& before = tokens[declarator.begin - 1];
      edits.push_back(declarator.begin == first ? Edit{tokens[begin].begin, before.end(), type}
                                                : Edit{before.begin, before.end(), "; " + type});
    }
    if (is_stream)
      edit_stream(tokens, declarator, makes_streams, edits);
    if (is_parameter || tokens[declarator.end].text != ",")
      return;
    after_stream = is_stream;
  }
}

} // namespace

std::vector<Edit> stream_edits(Tokens tokens) {
  std::vector<Edit> edits;
  for (std::size_t at = 0; tokens[at].kind != RawToken::End; ++at) {
    if (tokens[at].is_directive("define") && tokens[at + 1].kind == RawToken::Word) {
      ++at; // The macro's name is no part of its body.
    } else if (tokens[at].kind == RawToken::Word) {
      const std::size_t begin = at;
      while (tokens[at + 1].kind == RawToken::Word)
        ++at;
      if (begin == 0 || !is_one_of(tokens[begin - 1], {"::", ".", "->", "<", "=", "*"}))
        edit_declaration(tokens, begin, at + 1, edits);
    }
  }
  return edits;
}

std::string with_cpp_vectors(std::string_view code) {
  const std::vector<RawToken> tokens = raw_tokens(code);
  std::vector<Edit> edits;
  for (std::size_t at = 0; tokens[at].kind != RawToken::End; ++at)
    if (tokens[at].text == "unsigned" &&
        is_one_of(tokens[at + 1], {"char2", "char3", "char4", "short2", "short3", "short4", "int2",
                                   "int3", "int4"}))
      edits.push_back(
          {tokens[at].begin, tokens[at + 1].end(), fmt::format("u{}", tokens[at + 1].text)});
  return apply_edits(code, std::move(edits));
}

std::vector<std::string> function_prototypes(std::string_view cpp) {
  const std::vector<RawToken> tokens = raw_tokens(cpp);
  std::vector<std::string> prototypes;
  std::size_t start = 0; // Of the declaration that we are in.
  int depth = 0;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const RawToken& token = tokens[at];
    if (token.text == "{" && depth++ == 0 && at > start && tokens[at - 1].text == ")") {
      const Tokens head = Tokens(tokens).subspan(start, find(tokens, start, {"("}) - start);
      const auto is_private = [](const RawToken& word) {
        return is_one_of(word, {"main", "static", "inline", "template", "operator", "::"});
      };
      if (head.size() > 1 && std::ranges::none_of(head, is_private))
        prototypes.push_back(
            fmt::format("{};", cpp.substr(head[0].begin, tokens[at - 1].end() - head[0].begin)));
    }
    depth -= token.text == "}";
    if (depth == 0 && (token.text == "}" || is_boundary(token)))
      start = at + 1;
  }
  return prototypes;
}

} // namespace brooksim
