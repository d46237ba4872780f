#pragma once

#include "tests/sim/lower/il/machine.h"

namespace brooksim::il_test {

/// As run(), but as machine code, which must keep the chip's rules. Formats have 32-bit components.
Resources run_bundles(const std::string& text, Resources resources, const Run& how);

} // namespace brooksim::il_test
