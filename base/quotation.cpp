#include "base/quotation.h"

#include <algorithm>

namespace brooksim {

std::string as_one_line(std::string_view text) {
  std::string line(text);
  std::ranges::replace_if(line, [](unsigned char c) { return c < ' ' || c == 0x7F; }, ' ');
  line.erase(line.find_last_not_of(' ') + 1);
  return line.erase(0, line.find_first_not_of(' '));
}

std::string Quoter::line_at(const Location& location) {
  constexpr std::size_t longest = 100;
  const auto [entry, is_new] = lines_.try_emplace(location.file);
  if (is_new && location.file)
    entry->second = source_lines(*location.file);
  if (location.line == 0 || location.line > entry->second.size())
    return {};
  std::string_view text = entry->second[location.line - 1];
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  if (text.size() <= longest)
    return as_one_line(text);
  std::size_t length = longest;
  while (length > 0 && (text[length] & 0xC0) == 0x80) // within a character of UTF-8
    --length;
  return as_one_line(text.substr(0, length)) + " ...";
}

} // namespace brooksim
