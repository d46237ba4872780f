// The kernel checker: from the syntax of a module's kernels to their typed trees.
#pragma once

#include "grammar/brook/kernel/context.h"

#include <span>

namespace brooksim::check {

/// Adds the kernels to the module. The host's declarations must be in the context already, and so
/// must the names of kernels that did not parse.
void check_kernels(Context& context, std::span<const syntax::FunctionDefinition> definitions);

} // namespace brooksim::check
