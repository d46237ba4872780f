#include "tools/trace/trace_target.h"

#include <algorithm>
#include <charconv>

namespace brooksim {
namespace {

bool lets_through(const std::vector<NumberRange>& ranges, std::uint64_t number) {
  return ranges.empty() || std::ranges::any_of(ranges, [&](const NumberRange& range) {
           return range.first <= number && number <= range.last;
         });
}

} // namespace

std::optional<TraceTarget> parse_trace_target(std::string_view text) {
  const std::size_t at = text.find('@');
  if (at == 0 || at == std::string_view::npos)
    return std::nullopt;
  TraceTarget target{std::string(text.substr(0, at))};
  text.remove_prefix(at + 1);
  for (std::uint32_t& coordinate : target.instance) {
    const auto [rest, error] = std::from_chars(text.begin(), text.end(), coordinate);
    if (error == std::errc{} && rest == text.end())
      return target;
    if (error != std::errc{} || *rest != ',')
      break;
    text = {rest + 1, text.end()};
  }
  return std::nullopt;
}

std::optional<NumberRange> parse_range(std::string_view text) {
  NumberRange range{};
  std::from_chars_result read = std::from_chars(text.begin(), text.end(), range.first);
  range.last = range.first;
  if (read.ec == std::errc{} && read.ptr != text.end() && *read.ptr == '-')
    read = std::from_chars(read.ptr + 1, text.end(), range.last);
  const bool is_whole = read.ec == std::errc{} && read.ptr == text.end();
  return is_whole && range.first <= range.last ? std::optional(range) : std::nullopt;
}

bool TraceFilter::has_line(std::uint64_t line) const { return lets_through(lines, line); }
bool TraceFilter::has_launch(std::uint64_t launch) const { return lets_through(launches, launch); }

bool TraceFilter::has_subject(std::string_view subject) const {
  return variables.empty() || std::ranges::any_of(variables, [&](const std::string& name) {
           return subject.starts_with(name) &&
                  (subject.size() == name.size() ||
                   subject.find_first_of(".[(", name.size()) == name.size());
         });
}

} // namespace brooksim
