// The bugs of AMD's SDK 1.4 that change results. Each has a name, and is on only under `--sdk 1.4`.
#pragma once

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
  // In the runtime.
  ReductionConstantOrder,
  ReductionFirstField,
  StickyExecDomain,
  AssignLeavesUnwritten,
  PackedStructs,
  PaddingInstances,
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
