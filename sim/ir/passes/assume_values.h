// Replaces values with literals or sums, for a launch that proves them. simplify() does the rest.
//
// For one, lowering puts a range check before each scatter. Once prove_scatter() has shown that
// every instance passes, the check can go, and the address is seen to step evenly. ShapeConstants
// finds others.
//
//     bool %4 = less_unsigned %0, %3    ->    if true {
//     if %4 {
#pragma once

#include "sim/ir/analysis/launch_values.h"

namespace brooksim::core {

/// Lets define the values.
Kernel assume_values(Kernel kernel, std::span<const Assumption> assumptions);

} // namespace brooksim::core
