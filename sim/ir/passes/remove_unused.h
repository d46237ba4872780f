// Dead code elimination. Other passes end with it, so that they need not clear up after themselves.
//
//     declare float $t              ->    store @r = %0
//     float %2 = multiply %0, %1
//     bool %3 = less %0, %1
//     if %3 {
//       $t = %2
//     }
//     store @r = %0
#pragma once

#include "sim/ir/core.h"

namespace brooksim::core {

/// Drops the values, variables and branches that no effect depends on. The rest keep their numbers.
Kernel remove_unused(Kernel kernel);

} // namespace brooksim::core
