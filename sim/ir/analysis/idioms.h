// Recognises the groups of operations that a CPU has one instruction for.
#pragma once

#include "sim/ir/analysis/variation.h"

namespace brooksim::core {

/// The left shift of `x << n | x >> (32 - n)`, for a literal n.
const Apply* find_rotation(const Variations& variations, const Apply& apply);

/// The Op::Min or Op::Max whose expansion ends in `apply`. A Canonicalize comes before any use of
/// its bits, so it may give any NaN, and flush a denormal.
std::optional<Apply> find_extremum(const Variations& variations, const Apply& apply);

} // namespace brooksim::core
