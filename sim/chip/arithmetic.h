// The operations that the chip only approximates. sim/ir/op.h has those that it computes exactly.
#pragma once

#include "sim/ir/builder.h"

namespace brooksim {

enum class Arithmetic {
  R700,   ///< The chip's, bit-identical on every engine.
  Native, ///< An OpenCL device's own.
  Exact,  ///< Multiple precision, rounded only on a store to a user's stream.
  Varied, ///< Another R700: see varied.h. It is a change to the kernel, which then runs under R700.
};

/// Replaces division and the intrinsics with primitives, from one definition each. This is why the
/// engines agree bit for bit under Arithmetic::R700.
///
///     float %2 = divide %0, %1    ->    float %4 = quotient 1.0f, %1
///                                       float %5 = multiply %0, %4
core::Kernel expand_intrinsics(core::Kernel kernel);

/// That definition, of one intrinsic. Operands that it does not have are ignored.
core::Term definition_of(core::Op intrinsic, core::Term a, core::Term b, core::Term c);

/// Runs one of the chip's approximate instructions: Reciprocal, Exp2, Log2, Sin or Cos.
using Approximation = std::function<core::Term(core::Op, core::Term)>;

/// For an intrinsic that is a formula of those instructions, the formula.
std::optional<core::Term> compose(core::Op intrinsic, core::Term a, core::Term b,
                                  const Approximation& run);

/// The chip's SIN and COS, which take an angle in turns, in [-1/2, 1/2].
core::Term sin_of_turns(core::Term t);
core::Term cos_of_turns(core::Term t);

} // namespace brooksim
