// Fully unrolls short loops that load, and whose trips can be counted, such as those over the taps
// of a filter. Their counters become literals, and most of the arithmetic on indices goes. The
// right side shows what simplify() then leaves.
//
//     $0 = 0                      ->    region #0 {
//     loop #0 {                           float %2 = load @a[0]
//       int %2 = $0                       store @b[0] = %2
//       bool %4 = less %2, 2              float %4 = load @a[1]
//       unless %4 {                       store @b[1] = %4
//         leave #0                        leave #0
//       }                               }
//       float %5 = load @a[%2]
//       store @b[%2] = %5
//       int %7 = add %2, 1
//       $0 = %7
//     }
#pragma once

#include "sim/ir/core.h"

namespace brooksim::core {

/// `kernel` has been through split_variables(). Gives nothing if there is no such loop.
std::optional<Kernel> unroll_loops(Kernel kernel);

} // namespace brooksim::core
