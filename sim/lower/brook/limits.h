// The limits of the chip and the SDK that can be checked before anything runs.
#pragma once

#include "sim/lower/profile.h"

namespace brooksim {

/// Checks the number of inputs and outputs, doubles, group sizes and shared memory of every kernel.
/// Each error names the limit, where it comes from, and any option that lifts it.
///
/// Kernels are lowered only if the profile can refuse something there, or `lowers_all` is set: a
/// run would rather not pay for those that it never calls.
Diagnostics check_limits(const Module& module, const Profile& profile, bool lowers_all = false);

} // namespace brooksim
