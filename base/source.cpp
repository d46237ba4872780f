#include "base/source.h"

#include <fmt/format.h>

namespace brooksim {
namespace {

std::string_view unmarked_text(const SourceFile& file) {
  const std::string_view text = file.text;
  return text.substr(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
}

/// Takes the first line and its ending off `rest`, and returns the line.
std::string_view take_line(std::string_view& rest) {
  const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
  rest.remove_prefix(line.size());
  rest.remove_prefix(rest.starts_with("\r\n") ? 2 : rest.empty() ? 0 : 1);
  return line;
}

} // namespace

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
  std::string_view rest = unmarked_text(*location.file);
  for (std::uint32_t line = 1; line < location.line && !rest.empty(); ++line)
    take_line(rest);
  return take_line(rest);
}

std::vector<std::string_view> source_lines(const SourceFile& file) {
  std::vector<std::string_view> lines;
  for (std::string_view rest = unmarked_text(file); !rest.empty();)
    lines.push_back(take_line(rest));
  return lines;
}

} // namespace brooksim
