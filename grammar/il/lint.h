// The warnings of `brooksim check` for IL.
#pragma once

#include "grammar/il/shader.h"

namespace brooksim::il {

/// Outputs that some path leaves unwritten, and instructions whose mask writes nothing. The shader
/// has no errors.
Diagnostics lint(const Shader& shader);

} // namespace brooksim::il
