// `indexof`, on which Stanford's Brook and Brook+ disagree: see Sdk::indexof_names_element.
#pragma once

#include "sim/lower/brook/numbers.h"

namespace brooksim::lowering {

/// Where an instance's element lies in one stream, if that is not simply at its position.
struct StreamPlace {
  std::vector<core::Value> resized; ///< Its coordinates in the buffer of a resized input.
  std::optional<Term> depth;        ///< At rank 4, the stream's size on z.
};

/// The `components` of `indexof` that the program uses. Only those can be worth a note.
Numbers index_of(Emitter& emitter, const StreamPlace& place,
                 std::span<const std::size_t> components);

} // namespace brooksim::lowering
