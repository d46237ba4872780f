// The instance that `--trace KERNEL@X,Y` names.
#pragma once

#include "sim/runtime/geometry.h"

#include <optional>
#include <string>

namespace brooksim {

struct TraceTarget {
  std::string kernel;
  Point instance{};
};

/// Takes one to three coordinates. None if the text has another form.
std::optional<TraceTarget> parse_trace_target(std::string_view text);

} // namespace brooksim
