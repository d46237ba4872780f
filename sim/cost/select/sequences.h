// What IL has as one instruction, and the chip as several. docs/cost.md says which of these were
// seen in AMD's machine code, and which are assumed.
#pragma once

#include "sim/cost/select/builder.h"

namespace brooksim::cost {

/// The low word, then the high one.
using Double = std::array<Operand, 2>;

class Sequences {
public:
  explicit Sequences(Builder& builder) : builder_(builder) {}

  template <class... Operands>
  Operand operator()(Opcode opcode, const Operands&... operands) const {
    return builder_.apply(opcode, {operands...});
  }

  /// The result of an instruction with IL's `_x2` and the like, and `_sat`.
  Operand scaled(Operand x, float scale, bool clamp) const;
  /// All ones or 0; or with `as_float`, 1.0 or 0.
  Operand compare(il::Relation relation, Operand a, Operand b, bool as_float = false) const;
  Operand sign(Operand x) const;
  Operand with_pole(Opcode opcode, Operand x, il::ZeroOp zero_op) const;
  Operand natural_logarithm(Operand x, il::ZeroOp zero_op) const;
  Operand divide(Operand a, Operand b, il::ZeroOp zero_op = il::ZeroOp::Infinity) const;
  Operand modulo(Operand a, Operand b) const;
  /// Sin or Cos.
  Operand of_radians(Opcode opcode, Operand angle) const;
  /// Asin, Acos or Atan.
  Operand angle_of(Opcode opcode, Operand x) const;

  enum class Part { Quotient, Remainder };
  Operand divide_unsigned(Operand a, Operand b, Part part) const;

  Double on_doubles(Opcode opcode, std::initializer_list<Double> operands);
  Operand from_doubles(Opcode opcode, std::initializer_list<Double> operands) const;
  Double divide(Double a, Double b);

private:
  Builder& builder_;
  unsigned doubles_made_ = 0;
};

} // namespace brooksim::cost
