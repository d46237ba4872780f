// An input of another size than the output: on each axis, instance i reads element
// floor(i * from / to). The card filled a temporary of the output's size. Here the kernel gathers
// from the stream itself, so resizing takes no memory.
#pragma once

#include "sim/model/builder.h"

namespace brooksim {

struct ResizedInput {
  std::size_t parameter;
  std::array<bool, 3> axes; ///< Those of its buffer that are resized. The last holds z and w.

  auto operator<=>(const ResizedInput&) const = default;
};

/// The sizes of a stream, x first. None is above limits::elements.
using StreamSizes = std::array<std::uint32_t, 4>;

/// Also appends the constants that resized_coordinates() takes.
ResizedInput plan_resize(std::size_t parameter, const StreamSizes& from, const StreamSizes& to,
                         std::vector<core::Bits>& constants);

/// Adds constants to the kernel, and finds the element that the instance reads.
std::vector<core::Value> resized_coordinates(core::Builder& builder, const ResizedInput& input);

} // namespace brooksim
