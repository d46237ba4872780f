#pragma once

#include "sdk/cal/loaded_shader.h"

namespace brooksim::cal {

/// Shows `--profile` a run that is about to start.
void profile_run(profile::Profiler& profiler, const il::Shader& shader,
                 const BoundAllocations& bound, const Grid& grid);

} // namespace brooksim::cal
