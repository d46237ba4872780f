// What each ALU instruction computes, by the arithmetic that the engines have.
#pragma once

#include "sim/cost/code.h"

namespace brooksim::cost {

/// One word for each lane.
using Row = std::vector<Word>;

/// Gives a row for each result, end to end. The operands have had their modifiers applied.
Row evaluate(Opcode opcode, const Controls& controls, std::span<const Row> operands);

/// Roughly how long that takes, or a fetch or an export, if an addition takes 1.
unsigned effort_of(const Instruction& instruction);

} // namespace brooksim::cost
