// Recognises the groups of operations that a CPU has one instruction for.
#pragma once

#include "sim/ir/analysis/variation.h"

namespace brooksim::core {

/// The left shift of `x << n | x >> (32 - n)`, for a literal n.
const Apply* find_rotation(const Variations& variations, const Apply& apply);

/// The Op::Min or Op::Max that `apply` ends the expansion of. Only arithmetic sees its result.
std::optional<Apply> find_extremum(const Variations& variations, const Apply& apply);

} // namespace brooksim::core
