// A stream declaration is two or more words, then `<...>`, then one of `; , ) =`. For a pointer to
// a stream, `(*name)` takes the place of the last word. No C++ looks like that unless one of its
// words is a keyword such as `new` or `return`. So there is no need to know which words are types,
// and an element type may be a macro or come from any header.
#include "sdk/translation/host_code.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

namespace brooksim {
namespace {

bool is_qualifier(const Token& token) {
  return is_one_of(token, "static", "extern", "const", "volatile", "auto", "register", "in", "out",
                   "vout", "iter", "reduce", "typedef");
}

bool starts_other_cpp(const Token& token) {
  return is_one_of(token, "return", "new", "delete", "throw", "else", "do", "case", "sizeof",
                   "operator", "using", "template", "typename", "class", "friend", "and", "or");
}

/// The keywords of C++ that are ordinary names in C, with or without its headers.
bool is_cpp_keyword(const Token& token) {
  return is_one_of(token, "catch", "class", "delete", "explicit", "export", "friend", "mutable",
                   "namespace", "new", "operator", "private", "protected", "public", "template",
                   "this", "throw", "try", "typeid", "typename", "using", "virtual");
}

/// No declaration runs past one of these.
bool is_boundary(const Token& token) {
  return token.text == ";" || token.kind == TokenKind::Directive ||
         token.kind == TokenKind::LineEnd;
}

/// The first of `texts` from `at` on that is not in brackets; or else where the declaration ends.
std::size_t find(Tokens tokens, std::size_t at, std::initializer_list<std::string_view> texts) {
  for (int depth = 0; !is_boundary(tokens[at]); ++at) {
    if (depth == 0 && std::ranges::count(texts, tokens[at].text) > 0)
      break;
    if (is_one_of(tokens[at], "(", "[", "{"))
      ++depth;
    else if (is_one_of(tokens[at], ")", "]", "}") && --depth < 0)
      break;
  }
  return at;
}

/// Whether it ends the name of a type that is no template, so that `<>` after it makes a stream.
bool is_numeric_type(const Token& token) {
  Token scalar = token;
  if (token.text.ends_with('2') || token.text.ends_with('3') || token.text.ends_with('4'))
    scalar.text.remove_suffix(1);
  return is_one_of(scalar, "float", "double", "int", "uint", "short", "ushort", "char", "uchar",
                   "unsigned", "fixed", "shortfixed");
}

/// The `<` and the `>` of a stream.
struct Brackets {
  std::size_t opener, closer;
};

/// Tokens `begin` up to `end`.
struct Declarator {
  std::size_t begin, end;
  std::optional<Brackets> stream;
};

Declarator declarator_at(Tokens tokens, std::size_t begin) {
  std::size_t opener = begin; // Where a parameter has no name.
  if (tokens[begin].is_word())
    opener = begin + 1;
  else if (tokens[begin].text == "(" && tokens[begin + 1].text == "*")
    if (const std::size_t last = find(tokens, begin + 1, {")"}); tokens[last].text == ")")
      opener = last + 1;
  if (tokens[opener].text == "<") {
    const std::size_t closer = find(tokens, opener + 1, {">", "<"});
    if (tokens[closer].text == ">" &&
        (is_one_of(tokens[closer + 1], ";", ",", ")", "=") || tokens[closer + 1].ends_directive()))
      return {begin, find(tokens, closer + 1, {","}), Brackets{opener, closer}};
  }
  // After any other `<`, a comma may be one between the arguments of a template.
  return {begin, find(tokens, begin, {",", "<"}), std::nullopt};
}

/// Where the first declarator starts, if the words before `end` start a declaration.
std::size_t first_declarator(Tokens tokens, std::size_t end) {
  const bool is_unnamed = tokens[end].text == "<" && is_numeric_type(tokens[end - 1]);
  const bool is_pointer =
      tokens[end].text == "*" || (tokens[end].text == "(" && tokens[end + 1].text == "*");
  return is_unnamed || is_pointer ? end : end - 1;
}

struct Specifiers {
  std::string qualifiers; ///< Those that C++ shares.
  std::string type;

  std::string plain() const { return qualifiers + type; }
  std::string stream() const { return fmt::format("{}::brook::Stream< {}> ", qualifiers, type); }
};

std::optional<Specifiers> specifiers_of(Tokens words) {
  if (words.empty() || std::ranges::any_of(words, starts_other_cpp) ||
      is_one_of(words.back(), "struct", "union", "enum"))
    return std::nullopt;
  Specifiers specifiers;
  for (const Token& word : words) {
    if (!is_qualifier(word))
      specifiers.type += fmt::format("{} ", word.text);
    else if (is_one_of(word, "static", "extern", "const", "typedef"))
      specifiers.qualifiers += fmt::format("{} ", word.text);
  }
  return specifiers.type.empty() ? std::nullopt : std::optional(specifiers);
}

/// The sizes stay where they are, and become the arguments of a constructor.
void edit_stream(Tokens tokens, Brackets stream, bool makes_one, std::vector<Edit>& edits) {
  const Token &name = tokens[stream.opener - 1], &opener = tokens[stream.opener];
  const Tokens rest = tokens.subspan(stream.closer);
  const bool has_initializer = rest[1].text == "=";
  const bool is_iterator = has_initializer && rest[2].text == "iter" && rest[3].text == "(";
  if (!makes_one || (has_initializer && !is_iterator)) {
    edits.push_back({opener.begin, rest[0].end, " "});
    return;
  }
  edits.push_back({opener.begin, opener.end,
                   fmt::format("(::brook::brooksim_detail::Declaration(\"{}\", ", name.text)});
  edits.push_back(is_iterator ? Edit{rest[0].begin, rest[3].end, "), "}
                              : Edit{rest[0].begin, rest[0].end, "))"});
}

/// Makes the edits for a declaration whose words are `begin` up to `end`, if it is one with
/// streams.
void edit_declaration(Tokens tokens, std::size_t begin, std::size_t end, std::vector<Edit>& edits) {
  const std::size_t first = first_declarator(tokens, end);
  const std::optional<Specifiers> specifiers = specifiers_of(tokens.subspan(begin, first - begin));
  if (!specifiers || tokens[first].text == "operator")
    return;
  const bool is_parameter = begin > 0 && is_one_of(tokens[begin - 1], "(", ",") &&
                            (begin < 2 || tokens[begin - 2].text != "for");
  const bool makes_streams = !is_parameter && !is_one_of(tokens[begin], "extern", "typedef");

  // Where streams and other variables are declared together, each run becomes a declaration.
  bool after_stream = false;
  for (Declarator declarator = declarator_at(tokens, first);;
       declarator = declarator_at(tokens, declarator.end + 1)) {
    const bool is_stream = declarator.stream.has_value();
    if (is_stream != after_stream) {
      const std::string type = is_stream ? specifiers->stream() : specifiers->plain();
      const Token& before = tokens[declarator.begin - 1];
      edits.push_back(declarator.begin == first ? Edit{tokens[begin].begin, before.end, type}
                                                : Edit{before.begin, before.end, "; " + type});
    }
    if (declarator.stream)
      edit_stream(tokens, *declarator.stream, makes_streams && tokens[declarator.begin].is_word(),
                  edits);
    if (is_parameter || tokens[declarator.end].text != ",")
      return;
    after_stream = is_stream;
  }
}

/// Each `k` of `k(` or `k.domainSize`, unless the code has a macro, a function or a pointer to one
/// by that name.
std::vector<Token> calls_in(Tokens tokens) {
  std::vector<Token> calls;
  Names own;
  for (std::size_t at = 1; at + 2 < tokens.size(); ++at) {
    const Token &before = tokens[at - 1], &name = tokens[at], &after = tokens[at + 1];
    if (!name.is_word() || is_one_of(before, ".", "->", "::", "#", "##"))
      continue;
    const bool is_body_of_macro = at > 1 && tokens[at - 2].is_directive("define");
    const bool follows_type = before.text == "*" || (before.is_word() && !is_body_of_macro &&
                                                     !is_one_of(before, "else", "do", "return"));
    const bool is_function = after.text == "(" || (after.text == ")" && tokens[at + 2].text == "(");
    if (before.is_directive("define") || (follows_type && is_function))
      own.emplace(name.text);
    else if (after.text == "(" ||
             (after.text == "." && is_one_of(tokens[at + 2], "domainOffset", "domainSize")))
      calls.push_back(name);
  }
  std::erase_if(calls, [&](const Token& name) { return own.contains(name.text); });
  return calls;
}

} // namespace

std::vector<Edit> stream_edits(Tokens tokens) {
  std::vector<Edit> edits;
  for (std::size_t at = 0; at + 1 < tokens.size(); ++at) {
    if (tokens[at].is_directive("define") && tokens[at + 1].is_word()) {
      ++at; // The macro's name is no part of its body.
    } else if (tokens[at].is_word()) {
      const std::size_t begin = at;
      while (tokens[at + 1].is_word())
        ++at;
      const Token& before = token_at(tokens, begin - 1);
      if (!is_one_of(before, "::", ".", "->", "<", "*") && !before.text.ends_with('='))
        edit_declaration(tokens, begin, at + 1, edits);
    }
  }
  return edits;
}

Names called_names(std::string_view code) {
  Names names;
  for (const Token& name : calls_in(written_tokens(code)))
    names.emplace(name.text);
  return names;
}

std::string with_qualified_kernels(std::string_view code, const Names& kernels) {
  std::vector<Edit> edits;
  for (const Token& name : calls_in(written_tokens(code)))
    if (kernels.contains(name.text))
      edits.push_back({name.begin, name.begin, "brooksim_stubs::"});
  return apply_edits(code, std::move(edits));
}

std::string with_cpp_words(std::string_view code) {
  const std::vector<Token> tokens = written_tokens(code);
  Names declared; // Not `delete` in `delete(p)`, which is C++ that can pass for C.
  for (std::size_t at = 1; at + 1 < tokens.size(); ++at) {
    const Token& before = tokens[at - 1];
    if (tokens[at].text == "__cplusplus") // It has looked after itself.
      return std::string(code);
    if (is_cpp_keyword(tokens[at]) && is_one_of(tokens[at + 1], "=", ";", ",", ")", "[") &&
        before.text != "else" && (before.is_word() || is_one_of(before, "*", ",")))
      declared.emplace(tokens[at].text);
  }
  std::vector<Edit> edits;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const Token& word = tokens[at];
    if (word.text == "_Bool")
      edits.push_back({word.begin, word.end, "bool"});
    else if (word.text == "restrict" && tokens[at + 1].is_word())
      edits.push_back({word.begin, word.end, "__restrict"});
    else if (declared.contains(word.text))
      edits.push_back({word.begin, word.begin, "brooksim_"});
  }
  return apply_edits(code, std::move(edits));
}

Names words_in(std::string_view code) {
  Names names;
  for (const Token& token : written_tokens(code))
    if (token.is_word())
      names.emplace(token.text);
  return names;
}

std::string with_cpp_vectors(std::string_view code) {
  const std::vector<Token> tokens = written_tokens(code);
  std::vector<Edit> edits;
  for (std::size_t at = 0; at + 1 < tokens.size(); ++at)
    if (tokens[at].text == "unsigned" &&
        is_one_of(tokens[at + 1], "char2", "char3", "char4", "short2", "short3", "short4", "int2",
                  "int3", "int4"))
      edits.push_back(
          {tokens[at].begin, tokens[at + 1].end, fmt::format("u{}", tokens[at + 1].text)});
  return apply_edits(code, std::move(edits));
}

std::vector<std::string> function_prototypes(std::string_view cpp) {
  const std::vector<Token> tokens = written_tokens(cpp);
  std::vector<std::string> prototypes;
  std::size_t start = 0; // Of the declaration that we are in.
  int depth = 0;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const Token& token = tokens[at];
    if (token.text == "{" && depth++ == 0 && at > start && tokens[at - 1].text == ")") {
      const Tokens head = Tokens(tokens).subspan(start, find(tokens, start, {"("}) - start);
      const auto is_private = [](const Token& word) {
        return is_one_of(word, "main", "static", "inline", "template", "operator", "::");
      };
      if (head.size() > 1 && std::ranges::none_of(head, is_private))
        prototypes.push_back(
            fmt::format("{};", cpp.substr(head[0].begin, tokens[at - 1].end - head[0].begin)));
    }
    depth -= token.text == "}";
    if (depth == 0 && (token.text == "}" || is_boundary(token)))
      start = at + 1;
  }
  return prototypes;
}

} // namespace brooksim
