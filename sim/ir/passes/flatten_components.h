// Makes each component of a vector an instance of its own.
//
// A kernel that is symmetric (see symmetry.h) and ignores its streams' shape can run as a scalar
// one on longer streams, with a quarter of the code.
//
//     input float2 @a               ->    input float @a
//     output float2 @r                    output float @r
//
//     float %0, %1 = load @a              float %0 = load @a
//     float %2 = multiply %0, %0          float %2 = multiply %0, %0
//     float %3 = multiply %1, %1          store @r = %2
//     store @r = %2, %3
#pragma once

#include "sim/ir/core.h"

namespace brooksim::core {

/// The kernel for one component, if `kernel` is symmetric, and straight code on Inputs and Outputs
/// of one width.
std::optional<Kernel> flatten_components(const Kernel& kernel);

} // namespace brooksim::core
