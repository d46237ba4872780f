#pragma once

#include "sim/chip/texel_format.h"

namespace brooksim::cal {

/// For a CALformat. Throws CallError if there is no such format.
TexelFormat texel_format(unsigned format);

} // namespace brooksim::cal
