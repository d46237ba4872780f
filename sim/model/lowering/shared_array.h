// The index into a group's shared array.
#pragma once

#include "sim/model/lowering/addressing.h"

namespace brooksim::lowering {

/// The element that is really reached when `subscript` has the value `i`.
Term shared_array_index(Context& context, const Array& array, const typed::Expr& subscript, Term i,
                        Use use);

} // namespace brooksim::lowering
