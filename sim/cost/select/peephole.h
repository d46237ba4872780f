// Cheaper instructions for the same bits. These are the ones that AMD's compiler is known to
// choose, and the identities that any compiler has.
//
//     MUL_IEEE a, x, y            ->    MULADD_IEEE b, x, y, z
//     ADD      b, a, z
//
// The first instruction is left where it is, for remove_dead_code() to take if nothing else uses
// it.
#pragma once

#include "sim/cost/select/builder.h"

namespace brooksim::cost {

/// Rewrites an ALU instruction of one result, or else gives the operand that stands for that
/// result.
std::optional<Operand> improve(Builder& builder, Instruction& instruction);

} // namespace brooksim::cost
