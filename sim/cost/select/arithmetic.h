// The instructions for each of IL's opcodes that computes.
#pragma once

#include "sim/cost/select/sequences.h"

namespace brooksim::cost {

using Vector = il::Places<Operand>;

/// One place of the result, or None if the instruction leaves it alone. For `cmov`, what the
/// destination holds follows the sources.
Operand select_place(Builder& builder, Sequences& emit, const il::Instruction& instruction,
                     std::span<const Vector> sources, unsigned place);

} // namespace brooksim::cost
