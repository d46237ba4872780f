#include "sim/lower/profile.h"

#include <fmt/format.h>

#include <array>

namespace brooksim {

std::span<const Sdk> all_sdks() {
  using enum Quirk;
  static constexpr std::array<Sdk, 4> sdks{{
      {.name = "default"},
      {.name = "1.4",
       .dialect = {.strict_types = true,
                   .declarations_first = true,
                   .refuses_brcc_failures = true,
                   .large_hex_is_int = true},
       .warns_of_extra_passes = true,
       .sized_arrays_take_streams = false,
       .any_reduction_takes_stream = false,
       .kernels_are_functions = false,
       .refuses_aliasing = true,
       .passes_see_aliased_outputs = true,
       .resize_is_error = true,
       .quirks = {MixedSignedness,       DecimalUnsignedLiteral,
                  SaturatedLiteral,      SignedDifference,
                  IntegerIndexOf,        ConstantArrayFlattening,
                  WrappingGather,        NestedSubscript,
                  SharedWriteSlot,       SharedReadOffset,
                  NegativeZeroCondition, DoubleNegation,
                  RepeatedTarget,        ContinueSkipsTest,
                  CastFillsZeros,        NestedSwizzle,
                  AbsClobbersOperand,    LateRead,
                  RetypedOperand,        DoubleChoice,
                  DoubleComparison,      PastedCast,
                  SignedGather,          RawNegation,
                  SharedAsFloat,         ScalarElement,
                  UntestedComponent,     ReductionConstantOrder,
                  ReductionFirstField,   StickyExecDomain,
                  AssignLeavesUnwritten, PackedStructs,
                  PaddingInstances,      FloatResize,
                  IdleReduction}},
      {.name = "1.2",
       .dialect = {.declarations_first = true, .warns_of_vector_choice = true},
       .max_inputs = 8,
       .max_inputs_source = "SDKs before 1.3, as reported on AMD's forum",
       .max_reduction_factor = 8,
       .reduction_factor_is_constant = false,
       .quirks = {ZeroProduct}},
      {.name = "stanford", .indexof_names_element = true, .scatter_kernel_gathers = true},
  }};
  return sdks;
}

Dialect Profile::dialect() const {
  Dialect result = sdk.dialect;
  result.strict_types = result.strict_types && !weak_types;
  result.large_decimal_is_int = has(Quirk::SaturatedLiteral); // It is cut down to one.
  return result;
}

void Profile::switch_quirk(Quirk quirk, bool on) {
  switched_on.set(quirk, on);
  switched_off.set(quirk, !on);
}

Offer Profile::offer_to_switch_off(Quirk quirk) const {
  return {fmt::format("--no-quirk {}", describe(quirk).name), ", or " + how_to_switch_off(quirk)};
}

std::string Profile::how_to_switch_off(Quirk quirk) const {
  const std::string_view name = describe(quirk).name;
  if (!switched_on.contains(quirk))
    return fmt::format("pass --no-quirk {}", name);
  return sdk.quirks.contains(quirk) ? fmt::format("change --quirk {0} to --no-quirk {0}", name)
                                    : fmt::format("drop --quirk {}", name);
}

} // namespace brooksim
