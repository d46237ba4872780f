#include "sdk/translation/edits.h"

#include <fmt/format.h>

#include <algorithm>

namespace brooksim {
namespace {

/// LF, CR LF, and CR alone.
std::size_t count_line_breaks(std::string_view text) {
  std::size_t count = 0;
  for (std::size_t at = 0; at < text.size(); ++at)
    count += text[at] == '\n' || (text[at] == '\r' && text.substr(at, 2) != "\r\n");
  return count;
}

} // namespace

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
