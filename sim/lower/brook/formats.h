// Between an element as a stream stores it and as a kernel sees it. The card's sampler and its
// output stage did this by the texture's format, of which the shader knew nothing. So a `fixed`
// shows as a float, and a stream may be wider or narrower than its parameter.
#pragma once

#include "sim/ir/builder.h"

namespace brooksim::lowering {

/// Components that the stream lacks are those of (0, 0, 0, 1).
std::vector<core::Term> from_stored(std::vector<core::Term> stored, Numeric format, Numeric type);

/// A component that is not given is not stored. If all are, those that the kernel lacks are as
/// above.
std::vector<std::optional<core::Value>>
to_stored(core::Builder& builder, std::vector<std::optional<core::Value>> given, Numeric format);

} // namespace brooksim::lowering
