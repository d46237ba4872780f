// A run of a shader, in the form in which `--explain` shows a call.
#pragma once

#include "sdk/cal/loaded_shader.h"
#include "tools/explain/explain.h"

namespace brooksim::cal {

explain::CardCall describe_run(std::uint64_t call, const il::Shader& shader,
                               const core::Kernel& kernel, const Launch& launch,
                               const BoundAllocations& bound);

} // namespace brooksim::cal
