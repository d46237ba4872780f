// Which of a `.br` file's typedefs, structs and enums move to the generated header.
//
// Those that kernels and streams use must. The rest move too, as they did with AMD's brcc, unless
// they might mean something else there: a type stays in its namespace, #if or `#pragma pack`.
#pragma once

#include "sdk/translation/host_text.h"

namespace brooksim {

Exports find_exports(const Module& module, const HostText& host, const FrontEndOptions& options);

/// For the header: the types, and what lets `brook::Stream` hold them.
std::string type_definitions(const Exports& exports);

} // namespace brooksim
