// Sees, before the launch, that each file that `brooksim call` is to write can hold its result.
#pragma once

#include "cli/call/plan.h"
#include "session/options.h"

#include <span>

namespace brooksim::cli {

/// Throws Error if a file's folder is missing, or if two names, however spelt, are of one file.
void check_destinations(std::span<const PlannedArgument> plan, const Options& options);

} // namespace brooksim::cli
