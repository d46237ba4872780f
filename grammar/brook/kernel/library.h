// Kernels that the checker writes in Brook+ itself, for what is only a formula of other things.
//
// A call of `step` becomes an ordinary Call of such a kernel, so nothing after the checker knows of
// `step`. Each is parsed when a module first needs it, and so costs other programs nothing.
#pragma once

#include "grammar/brook/kernel/context.h"

namespace brooksim::check {

/// A word of the text, and what is to stand in its place: {"T", "float4"}.
using Substitution = std::pair<std::string_view, std::string>;

/// `text` defines one kernel, in the default dialect, and sees none of the program's names. The
/// result belongs to the module.
const typed::Kernel& library_kernel(Module& module, std::string_view text,
                                    std::initializer_list<Substitution> substitutions);

} // namespace brooksim::check
