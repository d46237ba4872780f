// One operation as one instance ran it, for the checks that are about arithmetic.
#pragma once

#include "interp/kernel/wavefront.h"

namespace brooksim {

struct Operation {
  /// `operands` are bits, as operands_of() gives them.
  Operation(core::Op op, core::Kind kind, const Address& operands)
      : op(op), kind(kind), operands(operands) {}

  /// As a signed number, if it is an Int.
  double operator[](unsigned operand) const;

  core::Op op;
  core::Kind kind; ///< Of the operands.
  Address operands;
};

/// In a form that a taint can carry.
Address operands_of(const core::Apply& apply, const Wavefront& wavefront, unsigned lane);

/// "0 * inf", "rsqrt(0)"
std::string to_string(const Operation& operation);

/// Whether the operation only moves bits, or the words of a double.
bool is_copy(core::Op op);

/// The active lanes whose real, of this kind, is no smaller than `least` in magnitude, or is a NaN.
Mask lanes_at_least(double least, core::Kind kind, core::Value value, const Wavefront& wavefront);

} // namespace brooksim
