#include "grammar/source.h"

#include <fmt/core.h>

namespace brooksim {

std::string to_string(const Location& location) {
  if (!location.file)
    return "brooksim";
  if (location.line == 0)
    return location.file->path;
  return fmt::format("{}:{}:{}", location.file->path, location.line, location.column);
}

std::string_view source_line(const Location& location) {
  if (!location.file || location.line == 0)
    return {};
  std::string_view rest = location.file->text;
  if (rest.starts_with(byte_order_mark))
    rest.remove_prefix(byte_order_mark.size());
  for (std::uint32_t line = 1; line < location.line; ++line) {
    const std::size_t end = rest.find_first_of("\r\n");
    if (end == std::string_view::npos)
      return {};
    rest.remove_prefix(end + (rest.substr(end, 2) == "\r\n" ? 2 : 1));
  }
  return rest.substr(0, rest.find_first_of("\r\n"));
}

} // namespace brooksim
