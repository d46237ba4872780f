// Gives each meeting of control flow variables of its own. This is SSA form, with a variable for
// each phi node.
//
// A source variable may be the same in all lanes here and differ there, or be a loop's counter in
// one place and its result in another. Once split, each part gets the cheapest code that fits it.
//
//     declare float $t    ->    declare float $1
//     $t = %0                   if %2 {
//     if %2 {                     $1 = %1
//       $t = %1                 } else {
//     }                           $1 = %0
//     float %3 = $t             }
//                               float %5 = $1
#pragma once

#include "sim/ir/core.h"

namespace brooksim::core {

/// Afterwards a variable is declared just before an If or a Region, and is of one of two sorts:
/// - a *result* is written on each way out of the construct, and read once, just after it;
/// - a *carried* variable is written before a loop and at the end of its body, and read at its top.
///
/// A region with n results and m ways out would need n * m writes. If that is more than
/// `max_result_writes`, the variables that it changes stay in memory: they are left as they are.
Kernel split_variables(Kernel kernel, std::size_t max_result_writes);

} // namespace brooksim::core
