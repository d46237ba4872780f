// `vout` streams, whose values come out packed, in the order of instances and then of pushes.
//
// An instance cannot know where its values go until all before it have run, so such a kernel is
// launched twice. The first launch only counts each instance's pushes. The runtime sums the counts
// and makes a stream of the right size, and the second launch scatters into that.
#pragma once

#include "sim/lower/brook/place.h"

namespace brooksim::lowering {

struct PushTarget {
  core::Variable count; ///< Of the values that the instance has kept so far.
  std::uint32_t limit;  ///< As typed::Variable::push_limit.

  struct Packed {
    Array stream;
    Term first; ///< The running number of the instance's first element.
  };
  std::optional<Packed> packed; ///< In the second launch.
};

void push(core::Builder& builder, const PushTarget& target, const Numbers& value);

} // namespace brooksim::lowering
