// Which instances a launch runs.
//
// The card launches a rectangle of the first output's buffer. Under address translation that buffer
// is not the stream's shape: each pixel stands for a running number, which the shader splits by the
// stream's sizes. Engines know only the stream's own coordinates, so the rectangle becomes boxes.
#pragma once

#include "sim/runtime/runtime.h"

namespace brooksim {

struct DomainRequest {
  const Shape& output; ///< The first output.
  std::optional<Point> offset;
  std::optional<Extent> size; ///< From domainSize() or execDomain(). Only x and y count.
  bool with_padding;          ///< The unused end of a translated buffer's last row runs too.
};

/// How many instances are asked for, before they are rounded up to whole groups.
std::uint64_t count_instances(const DomainRequest& request);

/// Replaces `boxes` with the instances, in the order that they count in.
void find_instances(const DomainRequest& request, std::vector<Box>& boxes);

} // namespace brooksim
