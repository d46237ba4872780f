// The warnings of `brooksim check`: code that is valid, but can hardly be what was meant.
#pragma once

#include "base/diagnostic.h"
#include "grammar/brook/kernel/tree.h"

namespace brooksim::typed {

/// Statements with no effect, literals that change value, and unassigned_outputs(). By line.
Diagnostics lint(const Kernel& kernel);

/// The outputs that some path through the kernel leaves unassigned, in whole or in part.
Diagnostics unassigned_outputs(const Kernel& kernel);

} // namespace brooksim::typed
