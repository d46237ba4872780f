// The bugs of AMD's that change results. An SDK has a set of them, and `--quirk` and `--no-quirk`
// switch them by name. So each must do its own harm, and no other, whichever others are on.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>

namespace brooksim {

enum class Quirk {
  // In the compiler.
  MixedSignedness,
  DecimalUnsignedLiteral,
  SaturatedLiteral,
  SignedDifference,
  IntegerIndexOf,
  ConstantArrayFlattening,
  WrappingGather,
  NestedSubscript,
  SharedWriteSlot,
  SharedReadOffset,
  NegativeZeroCondition,
  DoubleNegation,
  RepeatedTarget,
  ContinueSkipsTest,
  CastFillsZeros,
  NestedSwizzle,
  AbsClobbersOperand,
  LateRead,
  RetypedOperand,
  DoubleChoice,
  DoubleComparison,
  PastedCast,
  SignedGather,
  RawNegation,
  SharedAsFloat,
  ScalarElement,
  UntestedComponent,
  ZeroProduct,
  // In the runtime.
  ReductionConstantOrder,
  ReductionFirstField,
  IdleReduction,
  StickyExecDomain,
  AssignLeavesUnwritten,
  PackedStructs,
  PaddingInstances,
  FloatResize,
};

constexpr bool is_in_compiler(Quirk quirk) { return quirk < Quirk::ReductionConstantOrder; }

/// A set of quirks. Unlike a std::bitset of C++20, it can be filled at compile time.
class Quirks {
public:
  constexpr Quirks() = default;
  constexpr Quirks(std::initializer_list<Quirk> quirks) {
    for (const Quirk quirk : quirks)
      set(quirk, true);
  }

  constexpr bool contains(Quirk quirk) const { return (bits_ & bit(quirk)) != 0; }
  constexpr void set(Quirk quirk, bool on) {
    bits_ = on ? bits_ | bit(quirk) : bits_ & ~bit(quirk);
  }

private:
  static constexpr std::uint64_t bit(Quirk quirk) {
    return std::uint64_t{1} << static_cast<unsigned>(quirk);
  }

  std::uint64_t bits_ = 0;
};

struct QuirkInfo {
  Quirk quirk;
  std::string_view name;   ///< "mixed-signedness"
  std::string_view effect; ///< What goes wrong.
  std::string_view remedy; ///< How to write the program so that it does not.
};

std::span<const QuirkInfo> all_quirks();
const QuirkInfo& describe(Quirk quirk);

} // namespace brooksim
