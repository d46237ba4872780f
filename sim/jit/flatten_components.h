// Makes each component of a vector an instance of its own.
//
// The card was fastest on float4, so many kernels do to four components what they would do to one.
// As a scalar kernel on longer streams, such a one needs no shuffles and a quarter of the code.
#pragma once

#include "sim/model/core.h"

namespace brooksim::jit {

/// The kernel for one component, if `kernel` is straight code on Inputs and Outputs of one width,
/// which computes each component in the same way from that component alone.
std::optional<core::Kernel> flatten_components(const core::Kernel& kernel);

} // namespace brooksim::jit
