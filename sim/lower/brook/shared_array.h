// The index into a group's shared array.
#pragma once

#include "sim/lower/brook/addressing.h"

namespace brooksim::lowering {

/// The element that is really reached when `subscript` has the value `i`.
/// Nothing for a store that AMD's compiler loses.
std::optional<Term> shared_array_index(Emitter& emitter, const Array& array,
                                       const typed::Expr& subscript, Term i, Use use);

} // namespace brooksim::lowering
