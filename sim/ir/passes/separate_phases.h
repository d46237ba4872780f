// Makes the phases of a kernel (see find_phases()) share no values but those of the whole group.
//
// Once each phase is a loop over the instances, a value does not outlast its iteration. What a
// later phase needs of it goes through a variable, of which an engine keeps a copy for each
// instance. That is scalar expansion. A value that can be had again for nothing is defined again
// instead.
//
//     int %0 = position_in_group      ->    int %0 = position_in_group
//     float %1 = load @a[%0]                float %1 = load @a[%0]
//     store @s[%0] = %1                     store @s[%0] = %1
//                                           declare float $0
//                                           $0 = %1
//     barrier                               barrier
//                                           int %5 = position_in_group
//                                           float %6 = $0
//     int %2 = xor %0, 1                    int %2 = xor %5, 1
//     float %3 = load @s[%2]                float %3 = load @s[%2]
//     float %4 = add %1, %3                 float %4 = add %6, %3
#pragma once

#include "sim/ir/core.h"

namespace brooksim::core {

/// `kernel` has been through split_variables(). The result has the same phases, and no pass may
/// follow, since it would put the values back. Gives nothing unless the kernel allows_fission().
std::optional<Kernel> separate_phases(Kernel kernel);

} // namespace brooksim::core
