#include "grammar/brook/parse/stray.h"

#include <fmt/format.h>

#include <array>

namespace brooksim {
namespace {

/// What a word processor makes of a character, in UTF-8 and in Windows-1252.
struct LookAlike {
  std::string_view utf8, windows, name, meant;
};

constexpr auto look_alikes = std::to_array<LookAlike>({
    {"\u201C", "\x93", "curly quote", "\""},
    {"\u201D", "\x94", "curly quote", "\""},
    {"\u201E", "\x84", "curly quote", "\""},
    {"\u2018", "\x91", "curly quote", "'"},
    {"\u2019", "\x92", "curly quote", "'"},
    {"\u2013", "\x96", "en dash", "-"},
    {"\u2014", "\x97", "em dash", "--"},
    {"\u2212", "", "typographic minus", "-"},
    {"\u2026", "\x85", "ellipsis", "..."},
    {"\u00D7", "\xD7", "multiplication sign", "*"},
});

} // namespace

Diagnostic describe_stray(const Token& token) {
  Diagnostic diagnostic{Severity::Error, token.location};
  for (const LookAlike& look_alike : look_alikes) {
    if (token == look_alike.utf8 || token == look_alike.windows) {
      diagnostic.message = fmt::format("{} {} is not C", look_alike.name, look_alike.utf8);
      diagnostic.hint = fmt::format("type a plain {} instead", look_alike.meant);
      return diagnostic;
    }
  }
  if (token.text.starts_with('"') || token.text.starts_with('\'')) {
    diagnostic.message = fmt::format("this {} is not closed on its line", token.text.front());
    if (token.text.find("\u201D") != std::string_view::npos ||
        token.text.find("\u2019") != std::string_view::npos)
      diagnostic.hint = "a curly quote does not close it: type a plain one";
  } else {
    diagnostic.message = fmt::format("stray '{:.40}' in the program", token.text);
  }
  return diagnostic;
}

} // namespace brooksim
