// The passes that an engine may run on a lowered kernel before it executes it.
#pragma once

#include "sim/model/core.h"

namespace brooksim {

enum class Arithmetic {
  R700,   ///< The chip's, bit-identical on every engine.
  Native, ///< An OpenCL device's own.
  Exact,  ///< Multiple precision, rounded only on a store to a user's stream.
};

/// Replaces division and the intrinsics with primitives, from one definition each. This is why the
/// engines agree bit for bit under Arithmetic::R700.
core::Kernel expand_intrinsics(const core::Kernel& kernel);

/// Forwards variables to their readers, folds constants, shares repeated work and drops what is
/// unused. Engines that compile run it for speed; the reference engine does not, and so checks it.
core::Kernel simplify(const core::Kernel& kernel);

/// Drops the values, variables and branches that nothing depends on. It is part of simplify().
core::Kernel remove_unused(core::Kernel kernel);

/// Puts a Canonicalize wherever the bits of an arithmetic result can be seen, and removes all
/// others. Afterwards any other operation may return any NaN, or a denormal in place of its zero,
/// provided that it reads denormal operands as zero. So an engine can use the host's instructions.
core::Kernel defer_canonicalization(const core::Kernel& kernel);

/// Turns the step of a reduction into the ordinary kernel for one pass, which folds a block of the
/// input into each output element in the hardware's order. With n leaves, memories [0, n) gather
/// from the input and [n, 2n) are Outputs. The block's extent is three more constants, x first.
core::Kernel fold_blocks(const core::Kernel& step);

} // namespace brooksim
