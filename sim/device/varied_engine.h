// `--arith varied`, on any engine.
#pragma once

#include "sim/device/engine.h"

namespace brooksim {

/// `engine` has the R700's arithmetic. It is given each kernel after vary_arithmetic().
std::unique_ptr<Engine> make_varied_engine(std::unique_ptr<Engine> engine, std::uint32_t seed);

} // namespace brooksim
