// Which operations keep a value affine: of the form first + i * step, where i counts the lanes of a
// gang, the instances of a launch, or the iterations of a loop.
//
// Brook+ programs index with floats, so the rules cover those too. They hold only while every
// number is whole and nothing is rounded, which each user proves, or checks as the kernel runs.
#pragma once

#include "sim/ir/op.h"

namespace brooksim::core {

/// How the step of a result follows from its operands, a and b.
enum class AffineRule {
  None,       ///< The result is not affine.
  Sum,        ///< step(a) + step(b)
  Difference, ///< step(a) - step(b)
  Negation,   ///< -step(a)
  Product,    ///< step(a) * b if b has no step, and likewise the other way round.
  Shift,      ///< step(a) << b, if b has no step.
  // The rest leave a whole number as it is.
  Rounding,
  ToFloat,            ///< If a float can hold it.
  ToInteger,          ///< If an Int can hold it.
  UnsignedConversion, ///< Either way, if it is also not negative.
};

AffineRule affine_rule(Op op);

} // namespace brooksim::core
