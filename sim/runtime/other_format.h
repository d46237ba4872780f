// A stream of another format than its parameter. Before 1.3 streams had no type in C++, and nothing
// checked it: the kernel saw whatever the texture gave. A launch has lowering convert each element
// (sim/lower/brook/formats.h). The passes of a reduction all have one format, so it gets a copy.
#pragma once

#include "sim/runtime/invocation.h"

namespace brooksim {

/// Whether a texture could serve: both are numeric, and differ only in width or in being `fixed`.
bool may_stand_for(const Element& stream, const Element& parameter);

/// Warns of each such argument, and lists it in the workspace's variant. A reduction's input is
/// replaced by `copy` instead.
void adapt_other_formats(const Invocation& invocation, std::optional<Storage>& copy);

} // namespace brooksim
