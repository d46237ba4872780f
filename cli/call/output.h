#pragma once

#include "cli/call/plan.h"
#include "session/options.h"

namespace brooksim::cli {

/// Prints an output of `brooksim call`, or saves it in its file.
void deliver(const PlannedArgument& output, std::vector<std::byte> elements,
             const Options& options);

} // namespace brooksim::cli
