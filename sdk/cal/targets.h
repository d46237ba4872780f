// The chips, by the numbers that CAL gives them.
#pragma once

#include "grammar/il/shader.h"
#include "sdk/include/CAL/cal.h"
#include "sim/chip/chip.h"

namespace brooksim::cal {

/// Throws CallError for a chip that is not simulated.
const Chip& chip_of(unsigned target);

CALtarget target_of(const Chip& chip);

/// What the fastest card with this chip reports.
CALdeviceattribs attributes_of(const Chip& chip);

/// The driver's: 1.4.1734. Programs switch features off if it is old.
/// The registers are those of our own schedule, as `brooksim analyze` gives them.
CALfuncInfo function_info(const il::Shader& shader, const Chip& chip);

void get_version(CALuint* major, CALuint* minor, CALuint* imp);

} // namespace brooksim::cal
