// The chip's rules for machine code, stated a second time from AMD's manual, on the finished code.
// Nothing here is shared with the scheduler but the code's data types and the opcodes' names.
#pragma once

#include "sim/chip/chip.h"
#include "sim/cost/code.h"

namespace brooksim::cost_test {

/// The first rule that the code breaks, or nothing.
std::string broken_rule(const cost::Code& code, const Chip& chip);

} // namespace brooksim::cost_test
