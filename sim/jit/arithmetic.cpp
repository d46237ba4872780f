// LLVM leaves undefined what the core language defines: division by zero, long shifts, conversions
// out of range. It also folds constants without always flushing denormals. Both are handled here.

#include "sim/jit/arithmetic.h"

#include <bit>
#include <cmath>
#include <stdexcept>

namespace brooksim::jit {
namespace {

using core::Kind;
using core::Op;

bool is_real(Ref value) { return LLVMGetTypeKind(scalar_of(value)) != LLVMIntegerTypeKind; }

bool is_call_of(Ref value, std::string_view intrinsic) {
  return LLVMIsAIntrinsicInst(value) &&
         LLVMGetIntrinsicID(LLVMGetCalledValue(value)) ==
             LLVMLookupIntrinsicID(intrinsic.data(), intrinsic.size());
}

/// Multiplies by a one that cannot be folded away, which turns a denormal into zero.
Ref flushed(const Gang& gang, Ref value) {
  return gang.ir.binary(LLVMFMul, value, hidden(gang, like(value, 1)));
}

/// Selects between integers. Between floats, LLVM might use the host's min or max, which flush.
Ref select_bits(const Ir& ir, Ref condition, Ref a, Ref b) {
  return ir.cast(LLVMBitCast, ir.select(condition, bits_of(ir, a), bits_of(ir, b)), scalar_of(a));
}

Ref canonicalize(const Gang& gang, Ref value) {
  const Ir& ir = gang.ir;
  Ref nan = scalar_of(value) == ir.f32 ? LLVMConstInt(ir.i32, core::float_nan, false)
                                       : LLVMConstInt(ir.i64, core::double_nan, false);
  if (is_vector(value))
    nan = ir.splat(nan, lanes_of(value));
  Ref is_nan = ir.compare(LLVMRealUNO, value, value);
  return ir.cast(LLVMBitCast, ir.select(is_nan, nan, bits_of(ir, flushed(gang, value))),
                 scalar_of(value));
}

Ref from_bits(const Gang& gang, Ref bits, IrType real) {
  Ref result = gang.ir.cast(LLVMBitCast, bits, real);
  return LLVMIsConstant(result) ? hidden(gang, result) : result;
}

Ref round(const Gang& gang, std::string_view intrinsic, Ref value) {
  // Without an instruction for it, the C library rounds, and it does not read denormals as zero.
  const bool uses_library = gang.target.vectors == VectorSet::Sse2;
  return gang.ir.intrinsic(intrinsic, {uses_library ? flushed(gang, value) : value});
}

Ref high_word(const Ir& ir, Ref bits) {
  return ir.cast(LLVMTrunc, ir.binary(LLVMLShr, bits, like(bits, 32)), ir.i32);
}

Ref multiply_high(const Ir& ir, LLVMOpcode widen, Ref a, Ref b) {
  Ref wide = ir.cast(widen, a, ir.i64);
  return high_word(ir, ir.multiply(wide, ir.cast(widen, b, ir.i64)));
}

Ref divide_unsigned(const Ir& ir, Ref a, Ref b, bool remainder) {
  Ref by_zero = ir.compare(LLVMIntEQ, b, like(b, 0));
  Ref divisor = ir.select(by_zero, like(b, 1), b);
  Ref quotient = nullptr;
  if (is_vector(a) && !LLVMIsConstant(divisor)) {
    // No CPU divides vectors of integers, but doubles hold enough bits to truncate rightly.
    Ref real =
        ir.binary(LLVMFDiv, ir.cast(LLVMUIToFP, a, ir.f64), ir.cast(LLVMUIToFP, divisor, ir.f64));
    quotient = ir.cast(LLVMFPToUI, real, ir.i32);
  } else if (remainder) {
    return ir.select(by_zero, like(a, -1), ir.binary(LLVMURem, a, divisor));
  } else {
    quotient = ir.binary(LLVMUDiv, a, divisor);
  }
  Ref result = remainder ? ir.subtract(a, ir.multiply(quotient, divisor)) : quotient;
  return ir.select(by_zero, like(a, -1), result);
}

// LLVM's saturating conversions would be done a lane at a time.

Ref to_signed(const Ir& ir, Ref real) {
  Ref result = ir.truncate(real);
  const auto unless = [&](LLVMRealPredicate how, double bound, double replacement) {
    result = ir.select(ir.compare(how, real, like(real, bound)), like(result, replacement), result);
  };
  unless(LLVMRealOGE, 0x1p31, 0x1p31 - 1);
  unless(LLVMRealOLT, -0x1p31, -0x1p31);
  unless(LLVMRealUNO, 0, 0);
  return result;
}

Ref to_unsigned(const Ir& ir, Ref real) {
  Ref result = ir.cast(LLVMFPToUI, real, ir.i32);
  result = ir.select(ir.compare(LLVMRealOGE, real, like(real, 0x1p32)), like(result, -1), result);
  return ir.select(ir.compare(LLVMRealOGE, real, like(real, 1)), result, like(result, 0));
}

} // namespace

Ref bits_of(const Ir& ir, Ref value) {
  return is_real(value) ? ir.cast(LLVMBitCast, value, scalar_of(value) == ir.f32 ? ir.i32 : ir.i64)
                        : value;
}

Ref hidden(const Gang& gang, Ref value) {
  const Ir& ir = gang.ir;
  Ref bits = bits_of(ir, value);
  Ref zero = LLVMBuildZExtOrBitCast(ir.builder(), gang.opaque_zero, scalar_of(bits), "");
  if (is_vector(value))
    zero = ir.splat(zero, lanes_of(value));
  return ir.cast(LLVMBitCast, ir.either(bits, zero), scalar_of(value));
}

Ref emit_literal(const Gang& gang, Kind kind, core::Bits bits) {
  if (!core::is_real(kind))
    return LLVMConstInt(gang.type(kind), bits, false);
  const bool is_float = kind == Kind::Float;
  Ref literal = LLVMConstBitCast(LLVMConstInt(is_float ? gang.ir.i32 : gang.ir.i64, bits, false),
                                 gang.type(kind));
  // Few constants are left for LLVM to fold, and only extreme ones could bring a denormal of it.
  const double magnitude =
      std::abs(is_float ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                        : std::bit_cast<double>(bits));
  const bool is_zero = bits << (is_float ? 33 : 1) == 0;
  return is_zero || (magnitude > 0x1p-30 && magnitude < 0x1p30) ? literal : hidden(gang, literal);
}

Lanes emit_extremum(const Gang& gang, Op op, const Lanes& a, const Lanes& b) {
  const Ir& ir = gang.ir;
  gang.count(Path::Extremum);
  constexpr std::string_view range = "llvm.x86.avx512.mask.range.ps.512";
  constexpr int greater = 1, keeps_sign = 4, usual_rounding = 4;
  // It would pass on a signalling NaN. Its own results are quiet, and so is a product.
  const auto quiet = [&](Ref x) { return is_call_of(x, range) ? x : flushed(gang, x); };
  const auto choose = [&](Ref x, Ref y) {
    return ir.intrinsic(range, {},
                        {x, y, ir.int32(keeps_sign | (op == Op::Max ? greater : 0)), x,
                         LLVMConstAllOnes(ir.integer(16)), ir.int32(usual_rounding)});
  };
  return gang.map(choose, gang.spread(gang.map(quiet, a)), gang.map(quiet, b));
}

Ref emit_operation(const Gang& gang, Op op, Ref a, Ref b, Ref c) {
  const Ir& ir = gang.ir;
  const bool real = is_real(a);
  const auto compare = [&](LLVMRealPredicate on_reals, LLVMIntPredicate on_integers) {
    return real ? ir.compare(on_reals, a, b) : ir.compare(on_integers, a, b);
  };
  const auto shift = [&](LLVMOpcode how) { return ir.binary(how, a, ir.both(b, like(b, 31))); };
  const auto logic = [&](LLVMOpcode how, Ref x, Ref y) {
    return scalar_of(x) == ir.i1 ? gang.logic(how, x, y) : ir.binary(how, x, y);
  };
  switch (op) {
  case Op::Add: return ir.binary(real ? LLVMFAdd : LLVMAdd, a, b);
  case Op::Subtract: return ir.binary(real ? LLVMFSub : LLVMSub, a, b);
  case Op::Multiply: return ir.binary(real ? LLVMFMul : LLVMMul, a, b);
  case Op::Negate: return real ? LLVMBuildFNeg(ir.builder(), a, "") : ir.subtract(like(a, 0), a);
  case Op::Quotient: return ir.binary(LLVMFDiv, a, b);
  case Op::Canonicalize: return canonicalize(gang, a);
  case Op::Abs: return ir.intrinsic("llvm.fabs", {a});
  case Op::Floor: return round(gang, "llvm.floor", a);
  case Op::Truncate: return round(gang, "llvm.trunc", a);
  case Op::Sqrt: return ir.intrinsic("llvm.sqrt", {a});
  case Op::Fma: return ir.intrinsic("llvm.fma", {a, b, c});
  case Op::MultiplyHighSigned: return multiply_high(ir, LLVMSExt, a, b);
  case Op::MultiplyHighUnsigned: return multiply_high(ir, LLVMZExt, a, b);
  case Op::DivideUnsigned: return divide_unsigned(ir, a, b, false);
  case Op::RemainderUnsigned: return divide_unsigned(ir, a, b, true);
  case Op::ShiftLeft: return shift(LLVMShl);
  case Op::ShiftRightSigned: return shift(LLVMAShr);
  case Op::ShiftRightUnsigned: return shift(LLVMLShr);
  case Op::And: return logic(LLVMAnd, a, b);
  case Op::Or: return logic(LLVMOr, a, b);
  case Op::Xor: return logic(LLVMXor, a, b);
  case Op::Not: return logic(LLVMXor, a, like(a, -1));
  case Op::Equal: return compare(LLVMRealOEQ, LLVMIntEQ);
  case Op::NotEqual: return compare(LLVMRealUNE, LLVMIntNE);
  case Op::Less: return compare(LLVMRealOLT, LLVMIntSLT);
  case Op::LessEqual: return compare(LLVMRealOLE, LLVMIntSLE);
  case Op::LessUnsigned: return ir.compare(LLVMIntULT, a, b);
  case Op::Select:
    return scalar_of(b) == ir.i1 ? logic(LLVMXor, c, logic(LLVMAnd, a, logic(LLVMXor, b, c)))
                                 : select_bits(ir, a, b, c);
  case Op::SignedToFloat: return ir.cast(LLVMSIToFP, a, ir.f32);
  case Op::UnsignedToFloat: return ir.cast(LLVMUIToFP, a, ir.f32);
  case Op::FloatToSigned: return to_signed(ir, a);
  case Op::FloatToUnsigned: return to_unsigned(ir, a);
  case Op::FloatToDouble: return ir.cast(LLVMFPExt, a, ir.f64);
  case Op::DoubleToFloat: return ir.cast(LLVMFPTrunc, a, ir.f32);
  case Op::ToBits:
  case Op::NumberToBits: return bits_of(ir, a);
  case Op::FromBits: return from_bits(gang, a, ir.f32);
  case Op::LowWord: return ir.cast(LLVMTrunc, bits_of(ir, a), ir.i32);
  case Op::HighWord: return high_word(ir, bits_of(ir, a));
  case Op::FromWords: {
    Ref low = ir.cast(LLVMZExt, a, ir.i64);
    Ref high = ir.cast(LLVMZExt, b, ir.i64);
    return from_bits(gang, ir.either(low, ir.binary(LLVMShl, high, like(high, 32))), ir.f64);
  }
    // clang-format off
  case Op::Divide: case Op::Reciprocal: case Op::MultiplyAdd: case Op::MultiplyLegacy:
  case Op::MultiplyAddLegacy: case Op::Min: case Op::Max: case Op::Fmod: case Op::Rsqrt:
  case Op::Exp: case Op::Exp2: case Op::Log: case Op::Log2: case Op::Pow: case Op::Sin:
  case Op::Cos: case Op::Tan: case Op::Asin: case Op::Acos: case Op::Atan:
    // clang-format on
    break;
  }
  throw std::logic_error("an intrinsic reached the code generator");
}

} // namespace brooksim::jit
