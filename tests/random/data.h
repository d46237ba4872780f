// Random contents for buffers and constants.
#pragma once

#include "grammar/brook/type.h"
#include "sim/ir/op.h"
#include "tests/random/dice.h"

namespace brooksim::fuzz {

/// A modest number or, `awkward` times in a hundred, a NaN, an infinity, a denormal, a value at the
/// edge of underflow or of a conversion, or arbitrary bits.
core::Bits random_scalar(Dice& dice, Scalar scalar, unsigned awkward);

/// `count` packed elements of such scalars.
std::vector<std::byte> random_elements(Dice& dice, Numeric format, std::size_t count,
                                       unsigned awkward);

/// The bits of one of those elements, with a space before each scalar.
std::string element_text(Numeric format, const std::vector<std::byte>& elements,
                         std::size_t number);

} // namespace brooksim::fuzz
