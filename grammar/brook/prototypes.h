// The kernels that a file declares by prototype. brcc needs their types, to let host code call
// them.
#pragma once

#include "grammar/brook/module.h"

namespace brooksim {

/// A kernel with an empty body for each prototype in the `kernel_text` of a module's outline.
Module compile_prototypes(std::string_view kernel_text, Dialect dialect);

} // namespace brooksim
