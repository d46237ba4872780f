// A Float's progression holds only while every lane is a whole number within 2^24 of zero. There,
// float arithmetic is integer arithmetic, and 32 bits have room for a sum or a small multiple.

#include "sim/jit/progression.h"

#include <algorithm>

namespace brooksim::jit {
namespace {

using core::Op;

constexpr int exact_in_float = 1 << 24;

Progression progression_of(const Ir& ir, const Operand& operand) {
  if (operand.progression)
    return *operand.progression;
  Ref uniform = operand.lanes[0];
  if (type_of(uniform) == ir.i32)
    return {uniform, 0, ir.truth(true)};
  Ref whole = ir.truncate(uniform);
  return {whole, 0, ir.compare(LLVMRealOEQ, ir.cast(LLVMSIToFP, whole, ir.f32), uniform)};
}

/// Adds the condition that every lane lies in [lowest, 2^24].
Progression bounded(const Gang& gang, Progression progression, int lowest) {
  const Ir& ir = gang.ir;
  const int span = progression.stride * static_cast<int>(gang.size() - 1);
  const int least_first = lowest - std::min(span, 0);
  const int greatest_first = exact_in_float - std::max(span, 0);
  Ref within = ir.compare(LLVMIntULE, ir.subtract(progression.first, ir.int32(least_first)),
                          ir.int32(greatest_first - least_first));
  progression.holds = ir.both(progression.holds, within);
  return progression;
}

} // namespace

Progression emit_progression(const Gang& gang, Op op, int stride, const Operand& a,
                             const Operand& b) {
  const Ir& ir = gang.ir;
  const Progression left = progression_of(ir, a);
  const auto combined = [&](LLVMOpcode how) {
    const Progression right = progression_of(ir, b);
    const Progression result{ir.binary(how, left.first, right.first), stride,
                             ir.both(left.holds, right.holds)};
    return scalar_of(a.lanes[0]) == ir.f32 ? bounded(gang, result, -exact_in_float) : result;
  };
  switch (op) {
  case Op::Add: return combined(LLVMAdd);
  case Op::Subtract: return combined(LLVMSub);
  case Op::Multiply: return combined(LLVMMul);
  case Op::ShiftLeft: return combined(LLVMShl);
  case Op::Negate: return {ir.subtract(ir.int32(0), left.first), stride, left.holds};
  case Op::SignedToFloat: return bounded(gang, left, -exact_in_float);
  case Op::UnsignedToFloat:
  case Op::FloatToUnsigned: return bounded(gang, left, 0);
  default: return left; // The rest leave a whole number as it is.
  }
}

} // namespace brooksim::jit
