// Random contents for buffers and constants.
#pragma once

#include "grammar/type.h"
#include "sim/model/op.h"
#include "tests/random/dice.h"

namespace brooksim::fuzz {

/// A modest number or, `awkward` times in a hundred, a NaN, an infinity, a denormal, a value at the
/// edge of underflow or of a conversion, or arbitrary bits.
core::Bits random_scalar(Dice& dice, Scalar scalar, unsigned awkward);

} // namespace brooksim::fuzz
