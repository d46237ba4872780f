#include "sim/jit/runs.h"

#include "sim/jit/arithmetic.h"

namespace brooksim::jit {
namespace {

using core::Op;

std::optional<Runs> runs_of(const Gang& gang, const Operand& operand) {
  if (!operand.progression || operand.progression->stride != 1)
    return operand.runs;
  Runs runs{.holds = operand.progression->holds};
  for (unsigned part = 0; part < gang.vectors; ++part)
    runs.firsts.push_back(
        gang.ir.add(operand.progression->first, gang.ir.int32(part * gang.lanes())));
  return runs;
}

} // namespace

std::optional<Runs> emit_runs(const Gang& gang, Op op, const Operand& a, const Operand& b) {
  const Ir& ir = gang.ir;
  const bool is_mask = op == Op::And || op == Op::Or || op == Op::Xor;
  const bool is_offset = op == Op::Add || (op == Op::Subtract && is_uniform(b.lanes));
  if ((!is_mask && !is_offset) || is_uniform(a.lanes) == is_uniform(b.lanes))
    return std::nullopt;
  Ref uniform = (is_uniform(a.lanes) ? a : b).lanes[0];
  std::optional<Runs> runs = runs_of(gang, is_uniform(a.lanes) ? b : a);
  if (!runs)
    return std::nullopt;

  if (is_mask) {
    // The runs all start alike in their low bits. If those are zero, no other bit varies in a run.
    Ref low_bits = ir.int32(gang.lanes() - 1);
    Ref changed = ir.both(op == Op::And ? ir.complement(uniform) : uniform, low_bits);
    if (LLVMIsAConstantInt(changed) && !LLVMIsNull(changed))
      return std::nullopt;
    Ref spoilt = ir.either(changed, ir.both(runs->firsts[0], low_bits));
    runs->holds = ir.both(runs->holds, ir.compare(LLVMIntEQ, spoilt, ir.int32(0)));
  }
  for (Ref& first : runs->firsts)
    first = emit_operation(gang, op, first, uniform, uniform);
  return runs;
}

} // namespace brooksim::jit
