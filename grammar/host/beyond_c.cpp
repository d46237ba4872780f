#include "grammar/host/beyond_c.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <initializer_list>

namespace brooksim::host {
namespace {

bool is_word_character(char c) { return std::isalnum(static_cast<unsigned char>(c)) || c == '_'; }

/// The line in a form that is easy to search: tokens with a space on each side, where a string is
/// `"`, a number is `0`, and a name is `a` unless it is one of `kept`.
std::string shape(std::string_view line, std::initializer_list<std::string_view> kept) {
  std::string result = " ";
  while (!line.empty() && !line.starts_with("//") && !line.starts_with("/*")) {
    std::size_t length = line.starts_with("::") ? 2 : 1;
    std::string_view token = line.substr(0, length);
    if (is_word_character(line[0])) {
      length = std::ranges::find_if_not(line, is_word_character) - line.begin();
      token = line.substr(0, length);
      if (std::ranges::find(kept, token) == kept.end())
        token = std::isdigit(static_cast<unsigned char>(line[0])) ? "0" : "a";
    } else if (line[0] == '"') {
      length = std::min(line.find('"', 1), line.size() - 1) + 1;
    }
    if (line[0] > ' ' && line[0] <= '~') // Not a space of any kind, nor a byte-order mark.
      result.append(token).append(" ");
    line.remove_prefix(length);
  }
  return result;
}

bool contains_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](auto part) { return text.find(part) != text.npos; });
}

/// The first line that has `word` in it and that `accepts` likes.
template <class Accepts>
std::optional<Location> find_line(const SourceFile& file, std::string_view word, Accepts accepts) {
  const std::string_view text = file.text;
  std::uint32_t number = 1;
  for (std::size_t begin = 0; begin < text.size(); ++number) {
    const std::size_t end = std::min(text.find_first_of("\r\n", begin), text.size());
    const std::string_view line = text.substr(begin, end - begin);
    if (const std::size_t at = line.find(word); at != line.npos && accepts(line))
      return Location{&file, number, static_cast<std::uint32_t>(at + 1),
                      static_cast<std::uint32_t>(word.size())};
    begin = end + (text.substr(end, 2) == "\r\n" ? 2 : 1);
  }
  return std::nullopt;
}

bool has_foreign_words(std::string_view line) {
  // clang-format off
  const std::string whole = shape(line, {
      "class", "struct", "template", "namespace", "using", "new", "delete", "try", "catch", "throw",
      "operator", "virtual", "public", "private", "protected", "static_cast", "const_cast",
      "dynamic_cast", "reinterpret_cast", "Stream", "return", "else", "for", "L", "asm", "__asm",
      "__asm__", "typeof", "__typeof__"});
  return contains_any(whole, {
      " :: ", " class a ", " struct a : ", " template < ", " namespace ", " using a ", " new a ",
      " delete a ", " delete [ ] ", " try { ", " catch ( ", " throw a ", " throw 0 ", " throw \" ",
      " a operator ", " virtual a ", " public : ", " private : ", " protected : ", "_cast < ",
      " Stream < ", " for ( a a : ", " L \" ", " L ' ", " ( { ", "asm ", "asm__ ", "typeof"});
  // clang-format on
}

} // namespace

bool looks_beyond_c(const Location& location) {
  const std::string_view line = source_line(location);
  if (has_foreign_words(line))
    return true;

  // The rest look like C but for the token that the parser stopped at.
  const std::size_t column = std::min<std::size_t>(std::max(location.column, 1U) - 1, line.size());
  const std::string whole = shape(line, {"return", "else"});
  const std::string before =
      shape(line.substr(0, column), {"return", "else", "if", "while", "for", "switch"});
  const std::string after = shape(line.substr(column), {});
  const bool in_brackets = std::ranges::count(before, '(') > std::ranges::count(before, ')');
  const bool reference =
      after.starts_with(" & a ") && (before.ends_with(" a ") || before.ends_with(" * "));
  const bool default_argument =
      after.starts_with(" = ") && in_brackets && before.ends_with(" a a ");
  const bool constructor_call = whole.starts_with(" a a ( ") && whole.ends_with(" ) ; ") &&
                                in_brackets && !contains_any(whole, {"( a a ", ", a a "});
  const bool method_body = (whole.starts_with(" a a ( ") || whole.starts_with(" a ( ")) &&
                           contains_any(whole, {" ) { ", " ) a { ", " ) : a ( "}) && !in_brackets &&
                           !contains_any(before, {" { ", " if ", " while ", " switch "});
  const bool constructor = before == " " && after.starts_with(" a ( "); // Within a struct.
  return reference || default_argument || constructor || constructor_call || method_body;
}

bool is_known_to_compiler(const std::string& name) {
  constexpr std::array built_in{"alloca", "nullptr",    "static_assert", "_Static_assert",
                                "Device", "getDevices", "useDevices"};
  // AMD's headers brought math.h and float.h with them, so programs use their macros unannounced.
  constexpr std::array prefixes{"__builtin_", "M_", "FLT_", "DBL_"};
  if (std::ranges::count(built_in, name) > 0 || name.ends_with("_t") ||
      std::ranges::any_of(prefixes, [&](const char* prefix) { return name.starts_with(prefix); }))
    return true;
  // The maths library depends on the rest, so a search of it covers both.
  void* library = dlopen(LIBM_SO, RTLD_LAZY);
  const bool found = library && dlsym(library, name.c_str());
  if (library)
    dlclose(library);
  return found;
}

std::optional<Location> find_pragma_pack(const SourceFile& file) {
  return find_line(file, "pack", [](std::string_view line) {
    return shape(line, {"pragma", "pack"}).starts_with(" # pragma pack ");
  });
}

bool mentions_main(const SourceFile& file) {
  return find_line(file, "main",
                   [](std::string_view line) {
                     return contains_any(shape(line, {"main", "_tmain"}), {"main ( "});
                   })
      .has_value();
}

} // namespace brooksim::host
