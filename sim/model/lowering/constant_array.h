// The flat index into a constant array.
#pragma once

#include "sim/model/lowering/addressing.h"

namespace brooksim::lowering {

/// `dimensions` are as declared, outermost first. A subscript past the end of a row runs on into
/// the next, as in C.
Term constant_array_index(Context& context, const std::vector<std::uint32_t>& dimensions,
                          const typed::Subscript& subscript, const Evaluate& evaluate);

} // namespace brooksim::lowering
