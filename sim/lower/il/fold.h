// Algebra on what IL makes a program spell out. Each rule keeps every bit.
//
//   from_bits(to_bits(x))          x            registers have no types
//   select(c, -1, 0) != 0          c            nor is there one for truth
//   (float(position) + .5) - .5    float(position)
//
// These cannot wait for core::simplify(). A branch on a literal must go before it is inlined, and a
// sample must be seen to be at the pixel's own position before its memory is chosen.
#pragma once

#include "sim/lower/il/emitter.h"

namespace brooksim::il {

/// What the operation equals, if that is simpler.
std::optional<Expr> fold(Op op, Expr a, Expr b, Expr c);

// The next three may differ from the plain formula, but not in a way that their user can tell.

/// from_bits(word), for arithmetic. A flipped or cleared sign bit becomes Negate or Abs.
Expr float_operand(Expr word);

/// Likewise for a double.
Expr double_operand(Expr low, Expr high);

/// The coordinate, rounded down to an Int, for a load that clamps it.
Expr texel_at(Expr coordinate);

} // namespace brooksim::il
