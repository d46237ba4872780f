// The operations of another R700 that AMD's documents allow. docs/arithmetic.md has the bounds.
#pragma once

#include "sim/ir/builder.h"

namespace brooksim {

class OtherChip {
public:
  /// The rules for which our model picks one of two readings.
  enum class Choice {
    NanBits,
    OutOfRange,
    LongShift,
    DivisionByZero,
    ZeroProductSign,
    NarrowStore,
    FirstProduct
  };

  explicit OtherChip(std::uint32_t seed) : seed_(seed) {}

  /// Whether this chip takes the other reading. That of seed 1 takes them all.
  bool departs(Choice choice) const;

  /// Whether the chip only approximates the operation, with one instruction.
  static bool approximates(core::Op op);
  /// Such an operation. As on a chip, the result depends only on the operand.
  core::Term approximate(core::Op op, core::Term x) const;

  /// The choice that the result of an operation depends on, if any.
  static std::optional<Choice> choice_in(core::Op op);
  /// Such an operation, under the other reading.
  static core::Term otherwise(core::Op op, core::Term a, core::Term b);
  /// A result of arithmetic, with the other bits for a NaN.
  static core::Term with_other_nan(core::Term result);
  /// What is stored of an Int, in a stream of this smaller type.
  static core::Term saturated(core::Term value, Scalar scalar);

private:
  /// An even draw from -most to most, by the key and the seed.
  core::Term draw(core::Op op, core::Term key, std::uint32_t most) const;

  std::uint32_t seed_;
};

} // namespace brooksim
