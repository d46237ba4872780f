// Which kernels of other files a `.br` file's host code calls.
#pragma once

#include "grammar/brook/module.h"

#include <span>

namespace brooksim {

/// Whether the host code is C, as far as its syntax tells.
bool has_c_host(const Module& module);

/// The kernels of `others` that `module` lacks, and has a prototype for. C needs no prototype: a
/// call is enough, if nothing else can have declared the name.
std::vector<const typed::Kernel*> imported_kernels(const Module& module, std::string_view host_code,
                                                   std::span<const Module> others);

} // namespace brooksim
