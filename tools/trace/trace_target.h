// The instance that `--trace KERNEL@X,Y` names, and how much of its trace is wanted.
#pragma once

#include "base/geometry.h"

#include <optional>
#include <string>
#include <vector>

namespace brooksim {

struct TraceTarget {
  std::string kernel;
  Point instance{};
};

/// Takes one to three coordinates. None if the text has another form.
std::optional<TraceTarget> parse_trace_target(std::string_view text);

struct NumberRange {
  std::uint64_t first, last;
  bool operator==(const NumberRange&) const = default;
};

/// "7" or "10-20".
std::optional<NumberRange> parse_range(std::string_view text);

/// An empty list lets everything through.
struct TraceFilter {
  std::vector<NumberRange> lines, launches;
  std::vector<std::string> variables;

  bool has_line(std::uint64_t line) const;
  bool has_launch(std::uint64_t launch) const;
  /// Whether a variable, or a component, field or element of one, is wanted.
  bool has_subject(std::string_view subject) const;

  bool operator==(const TraceFilter&) const = default;
};

} // namespace brooksim
