// How sim/ir/op.h is met with what the OpenCL 1.2 specification promises.
//
// It promises that + - * and fma are correctly rounded, and division and sqrt too when asked. It
// does not say whether denormals are flushed (-cl-denorms-are-zero is only a hint), so the r700
// code gives the same bits either way: no instruction is ever handed a denormal. That takes several
// times as long, so it is left out for floats on a device that probe.h shows to flush as the chip
// does.
#include "gpu/operations.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>
#include <stdexcept>

namespace brooksim::opencl {
namespace {

using core::Kind;
using core::Op;

// A product or quotient just below the smallest normal number can round up to it on the coarse grid
// of the denormals, and a device that flushes may drop one that should round up. Twice the result
// is normal, so it is rounded as if the exponent were unbounded, and `halve` decides from that.
constexpr std::string_view r700_helpers = R"(
{real} signed_zero_{real}({word} sign) {{ return as_{real}(sign & {sign}); }}
{real} flush_{real}({real} a) {{
  return (as_{word}(a) & {exponent}) ? a : signed_zero_{real}(as_{word}(a));
}}
{real} canonical_{real}({real} a) {{
  {word} bits = as_{word}(flush_{real}(a));
  return as_{real}((bits & ~{sign}) > {exponent} ? {nan} : bits);
}}
{real} halve_{real}({real} twice, {word} sign) {{
  return fabs(twice) >= 2 * {smallest} ? twice * 0.5f : signed_zero_{real}(sign);
}}
{real} multiply_{real}({real} a, {real} b) {{
  {real} r = a * b;
  return fabs(r) <= {smallest} ? halve_{real}((a + a) * b, as_{word}(a) ^ as_{word}(b)) : r;
}}
{real} quotient_{real}({real} a, {real} b) {{
  {real} r = a / b;
  return fabs(r) <= {smallest} ? halve_{real}((a + a) / b, as_{word}(a) ^ as_{word}(b)) : r;
}}
)";

constexpr std::string_view r700_narrow = R"(
float narrow(double a) {
  float r = (float)a;
  return fabs(r) <= FLT_MIN ? halve_float((float)(a + a), (uint)(as_ulong(a) >> 32)) : r;
}
)";

// NVIDIA's compiler takes the hint only for sums. Its chips have the other operations too.
constexpr std::string_view flushing_helpers = R"(
#ifdef __NV_CL_C_VERSION
#define FLUSHING(plain, ptx) float r; asm ptx; return r
#else
#define FLUSHING(plain, ptx) return plain
#endif
float flushing_multiply(float a, float b) {
  FLUSHING(a * b, ("mul.rn.ftz.f32 %0, %1, %2;" : "=f"(r) : "f"(a), "f"(b)));
}
float flushing_quotient(float a, float b) {
  FLUSHING(a / b, ("div.rn.ftz.f32 %0, %1, %2;" : "=f"(r) : "f"(a), "f"(b)));
}
float flushing_reciprocal(float a) {
  FLUSHING(1 / a, ("rcp.rn.ftz.f32 %0, %1;" : "=f"(r) : "f"(a)));
}
float flushing_floor(float a) {
  FLUSHING(floor(a), ("cvt.rmi.ftz.f32.f32 %0, %1;" : "=f"(r) : "f"(a)));
}
float flushing_sqrt(float a) {
  FLUSHING(sqrt(a), ("sqrt.rn.ftz.f32 %0, %1;" : "=f"(r) : "f"(a)));
}
float flushing_fma(float a, float b, float c) {
  FLUSHING(fma(a, b, c), ("fma.rn.ftz.f32 %0, %1, %2, %3;" : "=f"(r) : "f"(a), "f"(b), "f"(c)));
}
)";

/// Whether the result depends on a denormal operand being read as zero. Negate and Abs may pass
/// one on, in place of its zero.
bool needs_flushed_operands(Op op) {
  return op != Op::Negate && op != Op::Abs && op != Op::Canonicalize && op != Op::Select &&
         op != Op::ToBits && op != Op::NumberToBits && op != Op::LowWord && op != Op::HighWord &&
         op != Op::FloatToSigned && op != Op::FloatToUnsigned;
}

/// {0}, {1} and {2} are the operands, {3} is the name of the last one's type.
std::string_view pattern(Op op, Kind kind, bool r700) {
  const bool real = is_real(kind);
  switch (op) {
  case Op::Add: return "{0} + {1}";
  case Op::Subtract: return "{0} - {1}";
  case Op::Multiply: return r700 && real ? "multiply_{3}({0}, {1})" : "{0} * {1}";
  case Op::Negate:
    if (kind == Kind::Int)
      return "(sign_bit << 1) - {0}";
    return r700 && kind == Kind::Float ? "as_float(as_uint({0}) ^ sign_bit)" : "-{0}";
  case Op::Quotient: return r700 ? "quotient_{3}({0}, {1})" : "{0} / {1}";
  case Op::Canonicalize: return r700 ? "canonical_{3}({0})" : "{0}";
  case Op::Abs: return "fabs({0})";
  case Op::Floor: return "floor({0})";
  case Op::Truncate: return "trunc({0})";
  case Op::Sqrt: return "sqrt({0})";
  case Op::Fma: return "fma({0}, {1}, {2})";
  case Op::MultiplyHighSigned: return "as_uint(mul_hi(as_int({0}), as_int({1})))";
  case Op::MultiplyHighUnsigned: return "mul_hi({0}, {1})";
  case Op::DivideUnsigned: return "{1} ? {0} / {1} : ~0u";
  case Op::RemainderUnsigned: return "{1} ? {0} % {1} : ~0u";
  case Op::ShiftLeft: return "{0} << ({1} & 31u)";
  case Op::ShiftRightSigned: return "as_uint(as_int({0}) >> ({1} & 31u))";
  case Op::ShiftRightUnsigned: return "{0} >> ({1} & 31u)";
  case Op::And: return "{0} & {1}";
  case Op::Or: return "{0} | {1}";
  case Op::Xor: return "{0} ^ {1}";
  case Op::Not: return kind == Kind::Bool ? "!{0}" : "~{0}";
  case Op::Equal: return "{0} == {1}";
  case Op::NotEqual: return "{0} != {1}";
  case Op::Less: return real ? "{0} < {1}" : "as_int({0}) < as_int({1})";
  case Op::LessEqual: return real ? "{0} <= {1}" : "as_int({0}) <= as_int({1})";
  case Op::LessUnsigned: return "{0} < {1}";
  case Op::Select: return "{0} ? {1} : {2}";
  case Op::SignedToFloat: return "(float)as_int({0})";
  case Op::UnsignedToFloat: return "(float){0}";
  case Op::FloatToSigned: return "as_uint(convert_int_sat({0}))";
  case Op::FloatToUnsigned: return "convert_uint_sat({0})";
  case Op::FloatToDouble: return "(double){0}";
  case Op::DoubleToFloat: return r700 ? "narrow({0})" : "(float){0}";
  case Op::ToBits:
  case Op::NumberToBits: return "as_uint({0})";
  case Op::LowWord: return "(uint)as_ulong({0})";
  case Op::HighWord: return "(uint)(as_ulong({0}) >> 32)";
  case Op::FromWords: return "as_double(upsample({1}, {0}))";
  case Op::FromBits: return "as_float({0})";
  case Op::Divide: return "{0} / {1}";
  case Op::Reciprocal: return "1.0f / {0}";
  case Op::MultiplyAdd: return "fma({0}, {1}, {2})";
  case Op::MultiplyLegacy: return "{0} == 0 || {1} == 0 ? 0.0f : {0} * {1}";
  case Op::MultiplyAddLegacy: return "{0} == 0 || {1} == 0 ? 0.0f + {2} : fma({0}, {1}, {2})";
  case Op::Min: return "fmin({0}, {1})";
  case Op::Max: return "fmax({0}, {1})";
  case Op::Fmod: return "fmod({0}, {1})";
  case Op::Rsqrt: return "rsqrt({0})";
  case Op::Exp: return "exp({0})";
  case Op::Exp2: return "exp2({0})";
  case Op::Log: return "log({0})";
  case Op::Log2: return "log2({0})";
  case Op::Pow: return "pow({0}, {1})";
  case Op::Sin: return "sin({0})";
  case Op::Cos: return "cos({0})";
  case Op::Tan: return "tan({0})";
  case Op::Asin: return "asin({0})";
  case Op::Acos: return "acos({0})";
  case Op::Atan: return "atan({0})";
  }
  throw std::logic_error("unknown operation");
}

} // namespace

std::string_view type_name(Kind kind) {
  constexpr std::string_view names[] = {"bool", "uint", "float", "double"};
  return names[core::index(kind)];
}

std::string prelude(Numerics numerics, bool with_doubles) {
  using fmt::arg;
  std::string text = with_doubles ? "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" : "";
  if (numerics.arithmetic == Arithmetic::Native)
    return text + "#pragma OPENCL FP_CONTRACT ON\n";

  text += "#pragma OPENCL FP_CONTRACT OFF\n";
  text += fmt::format(r700_helpers, arg("real", "float"), arg("word", "uint"),
                      arg("sign", "0x80000000u"), arg("exponent", "0x7f800000u"),
                      arg("smallest", "FLT_MIN"), arg("nan", literal(Kind::Int, core::float_nan)));
  if (numerics.device_flushes)
    text += flushing_helpers;
  if (with_doubles) {
    text += fmt::format(r700_helpers, arg("real", "double"), arg("word", "ulong"),
                        arg("sign", "0x8000000000000000ul"),
                        arg("exponent", "0x7ff0000000000000ul"), arg("smallest", "DBL_MIN"),
                        arg("nan", fmt::format("{:#x}ul", core::double_nan)));
    text += r700_narrow;
  }
  return text;
}

std::string literal(Kind kind, core::Bits bits) {
  if (kind == Kind::Bool)
    return bits ? "true" : "false";
  if (kind == Kind::Int)
    return fmt::format("{:#x}u", bits);
  if (kind == Kind::Float && bits == 0x80000000)
    return "as_float(sign_bit)";
  return fmt::format("as_{}({:#x}{})", type_name(kind), bits, kind == Kind::Float ? "u" : "ul");
}

std::string guarded_float(core::Bits bits) {
  const float magnitude = std::abs(std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
  return bits != 0 && magnitude < 0x1p-30F
             ? fmt::format("as_float({:#x}u ^ sign_bit)", bits ^ 0x8000'0000)
             : literal(Kind::Float, bits);
}

std::string expression(Numerics numerics, Op op, Kind kind, std::array<std::string, 3> operands) {
  // NVIDIA's assembler forgets to flush in a comparison whose result it makes a 1.0f or a mask.
  const bool is_left_to_device = numerics.device_flushes && kind == Kind::Float &&
                                 needs_flushed_operands(op) && result_kind(op, kind) == Kind::Float;
  constexpr std::array with_helpers{Op::Multiply, Op::Quotient, Op::Reciprocal,
                                    Op::Floor,    Op::Sqrt,     Op::Fma};
  if (is_left_to_device && std::ranges::count(with_helpers, op) > 0)
    return fmt::format("flushing_{}({})", name(op),
                       fmt::join(std::span(operands).first(arity(op)), ", "));
  const bool r700 = numerics.arithmetic == Arithmetic::R700 && !is_left_to_device;
  if (r700 && is_real(kind) && needs_flushed_operands(op))
    for (std::string& operand : operands)
      operand = fmt::format("flush_{}({})", type_name(kind), operand);
  return fmt::format(fmt::runtime(pattern(op, kind, r700)), operands[0], operands[1], operands[2],
                     type_name(kind));
}

} // namespace brooksim::opencl
