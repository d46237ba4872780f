// Finds where an index that wraps around is a plain sum.
//
// A periodic grid is read at `(x + 1) % width`, or the same with a mask or with fmod(). Each has a
// quotient in it, which stays the same over long stretches of x. On such a *plateau* the quotient
// is a known number, and the index steps as evenly as x does.
#pragma once

#include "sim/ir/analysis/launch_values.h"

namespace brooksim::core {

/// While `argument` lies in `range`, the outcome holds.
struct Plateau {
  Affine argument;
  Range range;
  Assumption outcome;
};

/// Whether find_plateau() knows the operation.
constexpr bool may_have_plateau(Op op) {
  return op == Op::DivideUnsigned || op == Op::RemainderUnsigned || op == Op::And ||
         op == Op::Floor || op == Op::Truncate;
}

/// The plateau in the middle of the launch, if `let` is a quotient or a remainder by a constant.
std::optional<Plateau> find_plateau(const Let& let, const LaunchValues& values);

} // namespace brooksim::core
