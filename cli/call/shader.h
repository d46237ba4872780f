// `brooksim call FILE.il main`: plays the CAL program for one run.
#pragma once

#include "cli/commands.h"

namespace brooksim::cli {

int call_shader(const RunRequest& request);

} // namespace brooksim::cli
