// The flat index into a constant array.
#pragma once

#include "sim/lower/brook/addressing.h"

namespace brooksim::lowering {

/// `dimensions` are as declared, outermost first. A subscript past the end of a row runs on into
/// the next, as in C.
Term constant_array_index(Emitter& emitter, const std::vector<std::uint32_t>& dimensions,
                          const typed::Subscript& subscript, const Evaluate& evaluate);

/// As in C. The higher binds more tightly.
int precedence(typed::BinaryOp op);

} // namespace brooksim::lowering
