// The limits of the chip and the SDK that can be checked before anything runs.
#pragma once

#include "sim/model/profile.h"

namespace brooksim {

/// Checks the number of inputs and outputs, doubles, group sizes and shared memory of every kernel.
/// Each error names the limit, where it comes from, and any option that lifts it.
Diagnostics check_limits(const Module& module, const Profile& profile);

} // namespace brooksim
