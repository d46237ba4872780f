// Copy propagation, constant folding and common subexpression elimination, then remove_unused().
//
// Lowering sends every source variable through a core variable, and computes whatever it is told
// to, so most of what it writes can go. No identity is used that IEEE arithmetic lacks: x * 0
// stays.
//
//     declare float $t              ->    float %2 = multiply %0, %1
//     float %2 = multiply %0, %1          float %3 = add %2, %2
//     $t = %2                             store @r = %3
//     float %3 = $t
//     float %4 = multiply %0, %1
//     float %5 = add %3, %4
//     store @r = %5
#pragma once

#include "sim/ir/core.h"

namespace brooksim::core {

/// The values are numbered anew.
Kernel simplify(const Kernel& kernel);

} // namespace brooksim::core
