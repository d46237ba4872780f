#include "grammar/brook/parse/keywords.h"

#include <algorithm>
#include <array>

namespace brooksim {
namespace {

using Word = std::string_view;

constexpr auto type_keywords = std::to_array<Word>(
    {"void", "_Bool", "char", "short", "int", "long", "float", "double", "signed", "unsigned"});
constexpr auto other_specifiers =
    std::to_array<Word>({"typedef", "extern", "static", "auto", "register", "inline", "const",
                         "volatile", "struct", "union", "enum"});
constexpr auto other_keywords =
    std::to_array<Word>({"if", "else", "switch", "case", "default", "while", "do", "for", "goto",
                         "break", "continue", "return", "sizeof"});

/// In the order of `Scalar`.
constexpr auto scalar_names =
    std::to_array<Word>({"char", "uchar", "short", "ushort", "int", "uint", "float", "double"});

template <class Words>
bool has(const Words& words, Word word) {
  return std::ranges::find(words, word) != words.end();
}

} // namespace

bool is_keyword(Word word) {
  return is_type_keyword(word) || has(other_specifiers, word) || has(other_keywords, word);
}

bool is_type_keyword(Word word) { return has(type_keywords, word); }

bool is_specifier(Word word) {
  return is_type_keyword(word) || has(other_specifiers, word) || numeric_named(word);
}

std::optional<Numeric> numeric_named(Word word) {
  Numeric type;
  if (!word.empty() && word.back() >= '2' && word.back() <= '4') {
    type.width = word.back() - '0';
    word.remove_suffix(1);
  }
  const auto* name = std::ranges::find(scalar_names, word);
  if (name == scalar_names.end())
    return std::nullopt;
  type.scalar = static_cast<Scalar>(name - scalar_names.begin());
  if (type.scalar == Scalar::Double && type.width > 2)
    return std::nullopt;
  return type;
}

} // namespace brooksim
