// Flushes denormals and mends NaNs only where the bits can be seen.
//
// Every arithmetic result of the chip is canonical (see op.h), and the host's are not. Mending each
// would cost more than the arithmetic, but only a store or a bit cast can tell the difference.
//
//     float %2 = multiply %0, %1    ->    float %2 = multiply %0, %1
//     float %3 = add %2, %0               float %3 = add %2, %0
//     store @r = %3                       float %4 = canonicalize %3
//                                         store @r = %4
#pragma once

#include "sim/ir/core.h"

namespace brooksim::core {

/// Puts a Canonicalize wherever the bits of an arithmetic result can be seen, and removes all
/// others. Afterwards any other operation may return any NaN, or a denormal in place of its zero,
/// provided that it reads denormal operands as zero. So an engine can use the host's instructions.
Kernel defer_canonicalization(Kernel kernel);

} // namespace brooksim::core
