// The text of a shader: its declarations, and its instructions under the source lines they are for.
#pragma once

#include "sim/lower/emit/code.h"
#include "sim/lower/emit/emit.h"
#include "sim/lower/emit/shader_tree.h"

namespace brooksim::emit {

/// `code` has been through vectorize(). Throws Error if a constant buffer is too large for IL.
EmittedShader listing(const Shader& shader, const Code& code);

} // namespace brooksim::emit
