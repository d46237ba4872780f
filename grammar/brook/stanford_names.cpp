#include "grammar/brook/stanford_names.h"

#include <set>

namespace brooksim {
namespace {

/// A word and its neighbours.
struct Occurrence {
  const Token &earlier, &before, &word, &after;

  bool is_stanfords() const {
    if (word == "iter") // By itself it is a keyword of `.br` files.
      return before == "::";
    return fixed_named(word.text) ||
           is_one_of(word, "brmalloc", "brcalloc", "brrealloc", "brfree", "BRTALIGNED",
                     "write_query", "streamBeginWriteQuery", "streamEndWriteQuery");
  }

  /// As in `s.fixed` and `std::fixed`.
  bool is_member() const {
    return is_one_of(before, ".", "->") || (before == "::" && earlier != "brook");
  }

  bool declares() const {
    if (word == "BRTALIGNED") // The program's own would have been a macro.
      return false;
    if (before.is_word())
      return !is_one_of(before, "return", "else", "do", "sizeof", "new", "const", "static",
                        "extern", "typedef", "register", "volatile", "inline", "kernel", "reduce",
                        "out", "vout", "iter", "BRTALIGNED");
    if (before == "*") // Not the constructor in `a * fixed2(x, y)`.
      return earlier.is_word() && !(after == "(" && fixed_named(word.text));
    return is_one_of(before, "{", "}", ",") && is_one_of(after, ",", ";", "=", "}");
  }

  /// `fixed` counts only where nothing but a type could stand, and so not in `cout << fixed`.
  bool uses() const {
    const bool is_cast =
        before == "(" && (!earlier.is_word() || is_one_of(earlier, "sizeof", "return"));
    return word != "fixed" || after.is_word() || (before == "<" && after == ">") ||
           (is_cast && is_one_of(after, ")", "*"));
  }
};

} // namespace

StanfordNames find_stanford_names(Tokens tokens) {
  StanfordNames used;
  std::set<std::string_view> declared;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const Occurrence here{token_at(tokens, at - 2), token_at(tokens, at - 1), tokens[at],
                          token_at(tokens, at + 1)};
    if (!here.word.is_word() || !here.is_stanfords() || here.is_member())
      continue;
    if (here.declares())
      declared.insert(here.word.text);
    else if (here.uses())
      used.try_emplace(here.word.text, here.word.location);
  }
  for (const std::string_view name : declared)
    used.erase(name);
  return used;
}

std::optional<Numeric> fixed_named(std::string_view word) {
  Numeric type{.is_fixed = true};
  if (!word.empty() && word.back() >= '2' && word.back() <= '4') {
    type.width = word.back() - '0';
    word.remove_suffix(1);
  }
  type.scalar = word == "fixed" ? Scalar::UChar : Scalar::UShort;
  return word == "fixed" || word == "shortfixed" ? std::optional(type) : std::nullopt;
}

} // namespace brooksim
