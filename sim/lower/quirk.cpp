#include "sim/lower/quirk.h"

#include <algorithm>
#include <array>

namespace brooksim {

std::span<const QuirkInfo> all_quirks() {
  static constexpr auto quirks = std::to_array<QuirkInfo>({
      {Quirk::MixedSignedness, "mixed-signedness",
       "an operation on an int and a uint is done as signed", "cast the int operand to uint"},
      {Quirk::DecimalUnsignedLiteral, "decimal-unsigned-literal",
       "a decimal literal with a u suffix is read as signed, and makes its operation signed",
       "write the literal in hexadecimal, as in 0x3u"},
      {Quirk::SaturatedLiteral, "saturated-literal",
       "a decimal literal above 2147483647 is read as 2147483647",
       "write the literal in hexadecimal"},
      {Quirk::SignedDifference, "signed-difference",
       "the difference of two uints, or a negated uint, counts as signed until it is stored",
       "store it in a uint variable first"},
      {Quirk::IntegerIndexOf, "integer-indexof",
       "indexof arrives as an int4, so arithmetic on its components is integer arithmetic",
       "copy indexof into a float variable first"},
      {Quirk::ConstantArrayFlattening, "constant-array-flattening",
       "the subscripts of a constant array are pasted together without parentheses",
       "compute each subscript into a variable first; brcc drops added parentheses"},
      {Quirk::WrappingGather, "wrapping-gather",
       "under address translation a 1D or 3D gather past the end wraps instead of clamping",
       "clamp the index in the kernel"},
      {Quirk::NestedSubscript, "nested-subscript",
       "a subscript that is just an array element is lost: a gather does not compile, and a "
       "scatter goes to element 0",
       "read the inner element into a variable first"},
      {Quirk::SharedWriteSlot, "shared-write-slot",
       "a store to shared memory is dropped if its subscript is a plain variable",
       "write the subscript as stride * instanceInGroup().x + k, with literals for stride and k"},
      {Quirk::SharedReadOffset, "shared-read-offset",
       "a read of shared memory finds an instance's later slots only if each instance owns four",
       "give each instance one or four elements"},
      {Quirk::NegativeZeroCondition, "negative-zero-condition",
       "the condition of ?: is tested as raw bits, so -0.0 is true, and a double is judged by its "
       "low word",
       "compare with zero, as in (x != 0.0f) ? a : b"},
      {Quirk::DoubleNegation, "double-negation", "negating a double zero gives +0.0",
       "multiply by -1.0 if the sign of zero matters"},
      {Quirk::RepeatedTarget, "repeated-target", "the target of op=, ++ and -- is evaluated twice",
       "move side effects out of the subscript"},
      {Quirk::ContinueSkipsTest, "continue-skips-test",
       "continue in a do-while loop skips the loop's test", "use a while or for loop"},
      {Quirk::CastFillsZeros, "cast-fills-zeros",
       "a cast of a scalar to a vector sets only x, and the other components are zero",
       "write a constructor, as in float4(s, s, s, s)"},
      {Quirk::NestedSwizzle, "nested-swizzle",
       "a swizzle of a swizzle ignores the first, so v.zw.x is v.x", "write one swizzle"},
      {Quirk::AbsClobbersOperand, "abs-clobbers-operand",
       "abs of a negative int variable changes the variable to its complement", "write max(i, -i)"},
      {Quirk::LateRead, "late-read",
       "a variable is read only when its operation runs, after the other operands have changed it",
       "copy it to another variable first"},
      {Quirk::RetypedOperand, "retyped-operand",
       "an operation takes a comparison for a bool, and sign or an intrinsic of doubles for a "
       "float",
       "cast the operand to the type that is meant"},
      {Quirk::DoubleChoice, "double-choice", "?: between doubles gives 0",
       "use if, or give a literal an f"},
      {Quirk::DoubleComparison, "double-comparison",
       "a true comparison of doubles becomes NaN as a float, and 0 as an integer",
       "write a < b ? 1 : 0"},
      {Quirk::PastedCast, "pasted-cast",
       "in an intrinsic of doubles, the first operand of an argument is cut to float too early",
       "compute the argument into a variable first"},
      {Quirk::SignedGather, "signed-gather",
       "an element of an unsigned gather array counts as signed until it is stored",
       "store it in a uint variable first"},
      {Quirk::RawNegation, "raw-negation",
       "negating a float only flips its sign bit, so a NaN changes sign and a denormal is kept",
       "multiply by -1.0f if those bits matter"},
      {Quirk::SharedAsFloat, "shared-as-float",
       "the bits of a shared array of integers are read as floats, so small numbers become 0",
       "share float4"},
      {Quirk::ScalarElement, "scalar-element",
       "an operation whose only vectors are elements of a constant or scatter array computes just "
       "x",
       "read the element into a variable first"},
      {Quirk::UntestedComponent, "untested-component",
       "any and all ignore the w of four components, and the x of two doubles",
       "join the components with || or &&"},
      {Quirk::ZeroProduct, "zero-product", "a float 0 times infinity or NaN is 0, and not NaN",
       "if the program relies on that, choose with ?: instead of multiplying by a mask"},
      {Quirk::ReductionConstantOrder, "reduction-constant-order",
       "a reduction's constant declared before its input stream swaps places with the factor",
       "declare constants after the input stream"},
      {Quirk::ReductionFirstField, "reduction-first-field",
       "a reduction binds only the first field of a struct, so the driver refuses its pass",
       "reduce each field with a kernel of its own, or use a vector type"},
      {Quirk::IdleReduction, "idle-reduction",
       "a reduction with nothing to fold leaves its result as it was, where the default and --sdk "
       "stanford copy the input",
       "copy the input when it is no larger than the output"},
      {Quirk::StickyExecDomain, "sticky-exec-domain",
       "execDomain on a stream that was already an output also limits its later launches",
       "use the kernel's domainSize instead"},
      {Quirk::AssignLeavesUnwritten, "assign-leaves-unwritten",
       "assign does not mark its target as written, so using it sets a warning",
       "copy with a kernel, or clear the warning with error()"},
      {Quirk::PackedStructs, "packed-structs",
       "the runtime ignores the padding between the fields of a struct in host memory",
       "order the fields so that C needs no padding"},
      {Quirk::PaddingInstances, "padding-instances",
       "under address translation the padding of the last row runs a scatter kernel too, as the "
       "first instances over again",
       "set the kernel's domainSize, or give the stream a power of two elements"},
      {Quirk::FloatResize, "float-resize",
       "a resized input's index is divided in float, so some instances read a neighbouring element",
       "make the input a gather array, and compute its index in integers"},
  });
  static_assert(quirks.size() <= 64, "a set of Quirks has a bit for each");
  return quirks;
}

const QuirkInfo& describe(Quirk quirk) {
  return *std::ranges::find(all_quirks(), quirk, &QuirkInfo::quirk);
}

} // namespace brooksim
