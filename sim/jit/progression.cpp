// A Float's progression holds only while every lane is a whole number within 2^24 of zero. There,
// float arithmetic is integer arithmetic, and 32 bits have room for a sum or a small multiple.

#include "sim/jit/progression.h"

#include "sim/ir/analysis/affine.h"

#include <algorithm>
#include <stdexcept>

namespace brooksim::jit {
namespace {

using core::AffineRule;
using core::Op;

constexpr int exact_in_float = 1 << 24;

/// Keeps a constant one constant, so that a load can see that speculation would fail.
Ref conjunction(const Ir& ir, Ref a, Ref b) {
  return LLVMIsNull(a) || b == ir.truth(true)   ? a
         : LLVMIsNull(b) || a == ir.truth(true) ? b
                                                : ir.both(a, b);
}

/// Makes (y + 1) - 2 into y + -1, so that LLVM sees where jammed rows load the same cells.
Ref reassociated(const Ir& ir, LLVMOpcode how, Ref a, Ref b) {
  if ((how != LLVMAdd && how != LLVMSub) || !LLVMIsAConstantInt(b))
    return ir.binary(how, a, b);
  const auto [base, offset] = split_offset(ir, a);
  return ir.add(base, ir.binary(how, offset, b));
}

/// Adds the condition that every lane lies in [lowest, 2^24].
Progression bounded(const Gang& gang, Progression progression, int lowest) {
  const Ir& ir = gang.ir;
  const int span = progression.stride * static_cast<int>(gang.size() - 1);
  const int least_first = lowest - std::min(span, 0);
  const int greatest_first = exact_in_float - std::max(span, 0);
  Ref within = ir.compare(LLVMIntULE, ir.subtract(progression.first, ir.int32(least_first)),
                          ir.int32(greatest_first - least_first));
  progression.holds = conjunction(ir, progression.holds, within);
  return progression;
}

} // namespace

std::pair<Ref, Ref> split_offset(const Ir& ir, Ref number) {
  if (LLVMIsABinaryOperator(number) && LLVMGetInstructionOpcode(number) == LLVMAdd &&
      LLVMIsAConstantInt(LLVMGetOperand(number, 1)))
    return {LLVMGetOperand(number, 0), LLVMGetOperand(number, 1)};
  return {number, ir.int32(0)};
}

Progression progression_of(const Gang& gang, const Operand& operand) {
  const Ir& ir = gang.ir;
  Ref uniform = operand.lanes[0];
  if (type_of(uniform) == ir.i32)
    return {uniform, 0, ir.truth(true)};
  if (operand.progression)
    return *operand.progression;
  Ref whole = ir.truncate(uniform);
  Ref is_whole = ir.compare(LLVMRealOEQ, ir.cast(LLVMSIToFP, whole, ir.f32), uniform);
  return bounded(gang, {whole, 0, is_whole}, -exact_in_float);
}

bool keeps_whole(Op op, core::Kind kind) {
  const AffineRule rule = affine_rule(op);
  return rule == AffineRule::ToInteger || (kind == core::Kind::Float && rule != AffineRule::None &&
                                           rule != AffineRule::UnsignedConversion);
}

Progression emit_progression(const Gang& gang, Op op, int stride, const Operand& a,
                             const Operand& b) {
  const Ir& ir = gang.ir;
  const Progression left = progression_of(gang, a);
  const auto combined = [&](LLVMOpcode how) {
    const Progression right = progression_of(gang, b);
    Progression result{left.first, stride, conjunction(ir, left.holds, right.holds)};
    if (how == LLVMAdd && right.stride == 0 && LLVMIsNull(right.first))
      return result; // as for the still components in `index += step`
    result.first = reassociated(ir, how, left.first, right.first);
    if (scalar_of(a.lanes[0]) != ir.f32)
      return result;
    if (how == LLVMMul && stride == 0) {
      const auto wide = [&](Ref number) { return ir.cast(LLVMSExt, number, ir.i64); };
      Ref product = ir.multiply(wide(left.first), wide(right.first));
      result.holds =
          conjunction(ir, result.holds, ir.compare(LLVMIntEQ, product, wide(result.first)));
    }
    return bounded(gang, result, -exact_in_float);
  };
  switch (affine_rule(op)) {
  case AffineRule::Sum: return combined(LLVMAdd);
  case AffineRule::Difference: return combined(LLVMSub);
  case AffineRule::Product: return combined(LLVMMul);
  case AffineRule::Shift: return combined(LLVMShl);
  case AffineRule::Negation: return {ir.subtract(ir.int32(0), left.first), stride, left.holds};
  case AffineRule::ToFloat: return bounded(gang, left, -exact_in_float);
  case AffineRule::UnsignedConversion: return bounded(gang, left, 0);
  case AffineRule::Rounding:
  case AffineRule::ToInteger: return left;
  case AffineRule::None: break;
  }
  throw std::logic_error("the operation has no progression");
}

Progression select_progression(const Ir& ir, Ref condition, const Progression& a,
                               const Progression& b) {
  return {ir.select(condition, a.first, b.first), a.stride, ir.select(condition, a.holds, b.holds)};
}

} // namespace brooksim::jit
