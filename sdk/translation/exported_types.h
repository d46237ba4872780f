// Which of a `.br` file's typedefs, structs and enums move to the generated header.
//
// Those that kernels and streams use must. The rest are safer where they are, among the macros,
// pragmas and namespaces of the host code; but a file without host code has them only to share
// them.
#pragma once

#include "sdk/translation/host_text.h"

namespace brooksim {

/// With `exports_all`, every type moves, as if there were no host code.
Exports find_exports(const Module& module, const HostText& host, bool exports_all);

/// For the header: the types, and what lets `brook::Stream` hold them.
std::string type_definitions(const Exports& exports);

} // namespace brooksim
