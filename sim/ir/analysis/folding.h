// Constant folding, for an analysis that knows the bits of some values.
#pragma once

#include "sim/ir/core.h"

#include <span>

namespace brooksim::core {

/// The result of a primitive, if all its operands are `known`. That is indexed by value.
inline std::optional<Bits> evaluate_known(const Kernel& kernel, const Apply& apply,
                                          std::span<const std::optional<Bits>> known) {
  if (is_intrinsic(apply.op))
    return std::nullopt;
  std::array<Bits, 3> bits{};
  const unsigned count = arity(apply.op);
  for (unsigned i = 0; i < count; ++i) {
    if (!known[index(apply.operands[i])])
      return std::nullopt;
    bits[i] = *known[index(apply.operands[i])];
  }
  return evaluate(apply.op, kernel.kind(apply.operands[count - 1]), bits[0], bits[1], bits[2]);
}

} // namespace brooksim::core
