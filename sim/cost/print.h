// Machine code as text, laid out much as AMD's disassembler did.
#pragma once

#include "sim/cost/code.h"

#include <functional>

namespace brooksim::cost {

/// `line_of` gives the source line to show for an instruction's place in the IL.
std::string to_string(const Code& code,
                      const std::function<std::uint32_t(const Location&)>& line_of);

} // namespace brooksim::cost
