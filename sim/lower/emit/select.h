// Instruction selection: one IL instruction for each scalar, and IL's control flow for regions.
#pragma once

#include "sim/lower/emit/code.h"
#include "sim/lower/emit/shader_tree.h"

namespace brooksim::emit {

/// Throws Error if the code nests deeper than IL allows.
Code select_instructions(const ShaderTree& tree);

} // namespace brooksim::emit
