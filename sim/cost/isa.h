// The R700's instructions, as a table. The names are those of AMD's instruction set manual.
#pragma once

#include <cstdint>
#include <string_view>

namespace brooksim::cost {

// clang-format off
enum class Opcode : std::uint8_t {
  Mov,      ///< Keeps every bit.
  MovFloat, ///< The same instruction, as arithmetic: it flushes a denormal.
  // Floats. Without `Ieee`, a product with a zero is zero.
  Add, Mul, MulIeee, MulAdd, MulAddIeee, Min, Max, Floor, Ceil, Trunc, RoundEven, Fract, Dot, DotIeee,
  SetE, SetNe, SetGt, SetGe,         ///< Give 1.0 or 0.
  MaskE, MaskNe, MaskGt, MaskGe,     ///< Give all ones or 0.
  CndE, CndGt,                       ///< Choose by how the first operand compares with 0.
  Recip, RecipSqrt, Sqrt, Exp, Log, Sin, Cos,
  FloatToInt, FloatToUint, IntToFloat, UintToFloat,
  // Integers.
  AddInt, SubInt, And, Or, Xor, Not, ShiftLeft, ShiftRightInt, ShiftRightUint,
  MinInt, MaxInt, MinUint, MaxUint, MulLow, MulHighInt, MulHighUint, RecipUint,
  MaskEInt, MaskNeInt, MaskGtInt, MaskGeInt, MaskGtUint, MaskGeUint, CndEInt,
  // Doubles. Each operand is two words, the low one first; one that is not a double comes twice.
  Add64, Mul64, MulAdd64, Fract64, Ldexp64, Frexp64, MaskE64, MaskGt64, MaskGe64, Narrow, Widen,
  // Stand-ins. Each ends a sequence that we assume, and gives the right result whatever came before.
  Div64, Asin, Acos, Atan,
  // Fetches. The operands are the address, and there are four results.
  Sample, Load, TextureSize, ReadConstant, ReadGlobal, ReadUav, ReadScratch, ReadShared,
  // Exports. The operands are four words, and then the address.
  WriteOutput, WriteGlobal, WriteUav, WriteScratch, WriteShared,
  Preload, ///< Not an instruction: what the hardware puts in a register before the thread starts.
  Barrier,
};
// clang-format on

/// What carries an instruction out, and so the kind of clause that it stands in.
enum class Unit : std::uint8_t { Alu, Fetch, Export, Sequencer };

/// A bundle has the slots x, y, z, w and t.
inline constexpr unsigned slot_count = 5, slot_t = 4;

enum class Slots : std::uint8_t {
  None,  ///< It is not for the ALU.
  Any,   ///< Any one.
  T,     ///< Only t.
  Shift, ///< Any one; but only t on the rv670.
  Pair,  ///< x and y, or z and w.
  Quad,  ///< All but t.
};

/// How an instruction takes its operands.
enum class Reads : std::uint8_t {
  Floats,  ///< As arithmetic does. They may be negated, and their absolute value taken.
  Signs,   ///< With those modifiers, but otherwise bit for bit.
  Doubles, ///< Likewise, in pairs.
  Words,   ///< Without modifiers.
};

/// Memory that a thread can both write and read.
enum class Space : std::uint8_t { None, Linear, Scratch, Shared };

struct OpcodeInfo {
  std::string_view name;
  Unit unit;
  Slots slots;
  Reads reads;
  bool gives_float = false; ///< So its result may be scaled and clamped.
  Space space = Space::None;
};

OpcodeInfo describe(Opcode opcode);

constexpr bool is_stand_in(Opcode opcode) {
  return opcode >= Opcode::Div64 && opcode <= Opcode::Atan;
}

/// It compares, in one slot, and gives all ones or 0. Such an instruction can set the predicate.
constexpr bool is_test(Opcode opcode) {
  return (opcode >= Opcode::MaskE && opcode <= Opcode::MaskGe) ||
         (opcode >= Opcode::MaskEInt && opcode <= Opcode::MaskGeUint);
}

constexpr unsigned width_of(Slots slots) {
  return slots == Slots::None ? 0 : slots == Slots::Quad ? 4 : slots == Slots::Pair ? 2 : 1;
}

} // namespace brooksim::cost
