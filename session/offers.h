// Keeps the hints of a refused file from leading in a circle.
//
// An error knows the option that lifts it, but not what that option does to the rest of the file:
// `-a` may only bring the next refusal, and that one's option the first again. So each offer is
// tried on the whole file before it is shown.
#pragma once

#include "session/options.h"

#include <functional>

namespace brooksim {

/// Runs the front end, which `compile` does, and then checks the limits of the chip and SDK. An
/// offer under which the file would still be refused gives way to options that accept all of it, or
/// is withdrawn if there are none.
Module compile_within_limits(const std::function<Module(const Profile&)>& compile,
                             const Profile& profile, bool lowers_all = false);

} // namespace brooksim
