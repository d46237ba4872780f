#include "sim/jit/quotients.h"

#include "sim/jit/arithmetic.h"

namespace brooksim::jit {
namespace {

/// 1 / x, with a relative error below 2^-14.
Ref estimate_reciprocal(const Gang& gang, Ref x) {
  const Ir& ir = gang.ir;
  if (gang.target.vectors != VectorSet::Avx512) { // So that any CPU can test the steps.
    Ref exact = bits_of(ir, ir.binary(LLVMFDiv, like(x, 1), x));
    return ir.cast(LLVMBitCast, ir.both(exact, like(exact, -0x1p38)), ir.f64);
  }
  Refs halves{ir.half(x, 0), ir.half(x, 1)};
  for (Ref& half : halves)
    half = ir.intrinsic("llvm.x86.avx512.rcp14.pd.512", {}, {half, half, LLVMConstAllOnes(ir.i8)});
  return ir.concatenate(halves);
}

struct Candidate {
  Ref quotient;
  Ref is_doubtful; ///< By lane.
};

/// a / b is `rough` + `residual` / b, which lies between what two bounds on 1 / b give. If both of
/// those round to one number, so does it. That is Ziv's rounding test; it fails about once in 2^26.
Candidate refine(const Gang& gang, Ref a, Ref b) {
  const Ir& ir = gang.ir;
  const auto fused = [&](Ref x, Ref y, Ref sum) { return ir.intrinsic("llvm.fma", {x, y, sum}); };
  Ref minus_b = LLVMBuildFNeg(ir.builder(), b, "");

  // One cubic step errs by about 2^-42 at most. Aiming 2^-40 low makes its result a bound.
  Ref estimate = estimate_reciprocal(gang, b);
  Ref error = fused(minus_b, estimate, like(b, 1 - 0x1p-40));
  Ref lesser = fused(estimate, fused(error, error, error), estimate);
  Ref greater = ir.binary(LLVMFMul, lesser, like(b, 1 + 0x1p-39));

  Ref rough = ir.binary(LLVMFMul, a, lesser);
  Ref residual = fused(minus_b, rough, a);
  Ref quotient = fused(residual, lesser, rough);
  Ref is_unsettled = ir.compare(LLVMRealUNE, quotient, fused(residual, greater, rough));
  // `rough` falls short by thousands of ULP, so the last step changes it unless a term was flushed.
  Ref has_underflowed = ir.compare(LLVMRealOEQ, quotient, rough);
  return {quotient, gang.logic(LLVMOr, is_unsettled, has_underflowed)};
}

} // namespace

Lanes emit_refined_quotient(const Gang& gang, const Lanes& a, const Lanes& b, const Lanes& mask) {
  const Lanes dividends = gang.spread(a), divisors = gang.spread(b);
  const auto divide = [&](Lanes& quotients, unsigned end) {
    for (std::size_t part = quotients.size(); part < end; ++part)
      quotients.push_back(gang.ir.binary(LLVMFDiv, dividends[part], divisors[part]));
  };

  const unsigned refined_parts = (gang.vectors + 1) / 2;
  Lanes candidates, doubts;
  for (unsigned part = 0; part < refined_parts; ++part) {
    const auto [quotient, is_doubtful] = refine(gang, dividends[part], divisors[part]);
    candidates.push_back(quotient);
    doubts.push_back(gang.logic(LLVMAnd, mask[part], is_doubtful));
  }
  Lanes quotients = gang.ir.choose(
      gang.any(doubts), Odds::Unlikely,
      [&] {
        gang.count(Path::RefinementFailed);
        Lanes divided;
        divide(divided, refined_parts);
        return divided;
      },
      [&] {
        gang.count(Path::RefinedQuotient);
        return candidates;
      });
  divide(quotients, gang.vectors);
  return quotients;
}

} // namespace brooksim::jit
