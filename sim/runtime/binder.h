// Choosing the buffer behind each memory of a launch.
//
// Nearly always it is the stream's own. The exceptions are an input that the launch would overwrite
// while it still reads it, a C array, and an output of another pass.
#pragma once

#include "sim/runtime/invocation.h"

namespace brooksim {

/// The part of a call that one engine launch covers.
struct Pass {
  std::optional<unsigned> number; ///< Empty for all the card's passes at once.
  std::size_t first_output;       ///< The parameter that sets the domain.
  const Shape* shape;             ///< What inputs are resized to; null if they are not.

  /// Whether the pass stores this leaf of an Output parameter.
  bool stores(const LoadedKernel::Parameter& output, std::size_t leaf) const {
    return !number || output.passes[leaf] == *number;
  }
};

/// Copies each input that the call also writes, unless every instance reads only the element that
/// it then writes. `domain` is the one box that the call runs over, or null if it is not so simple.
void take_snapshots(const Invocation& invocation, const core::Kernel& kernel, const Box* domain);

/// Appends those of a reduction's gathers to the workspace's buffers, and fills its backings.
void bind_gathers(const Invocation& invocation, const core::Kernel& step);

/// Fills the workspace's buffers and backings, using the snapshots that were last taken.
void bind_buffers(const Invocation& invocation, const core::Kernel& kernel, const Pass& pass);

} // namespace brooksim
