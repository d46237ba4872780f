// One line of a trace, and how it is printed on stderr.
#pragma once

#include "base/source.h"
#include "tools/trace/trace_target.h"

#include <vector>

namespace brooksim {

enum class TraceEvent { Assign, Load, Store, Branch };

/// Something that a source line did, as `pos.xy = (1, 2)`.
struct TraceEntry {
  TraceEvent event;
  std::string subject;        ///< "pos" or "a[3]"; empty for a branch.
  std::string components;     ///< "xy". They are not shown if they are
  std::string all_components; ///< the whole of the subject.
  std::vector<std::string> values;
  bool outside = false; ///< The element is not in its array.
};

struct TraceLine {
  Location location;
  std::vector<TraceEntry> entries;
};

/// One of the times that the traced instance runs.
struct TracedRun {
  TraceTarget target;
  std::uint64_t call = 0;
  std::optional<unsigned> pass; ///< Of a reduction, from 1.
};

void print_heading(const TracedRun& run);
void print_as_text(const TraceLine& line, bool in_new_file);

/// One object on one line, which needs no heading.
void print_as_json(const TraceLine& line, const TracedRun& run);

} // namespace brooksim
