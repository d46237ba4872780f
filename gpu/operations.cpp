// How sim/model/op.h is met with what the OpenCL 1.2 specification promises.
//
// It promises that + - * and fma are correctly rounded, and division and sqrt too when asked. It
// does not say whether denormals are flushed (-cl-denorms-are-zero is only a hint), so the r700
// code gives the same bits either way: no instruction is ever handed a denormal.
#include "gpu/operations.h"

#include <fmt/core.h>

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

/// Whether the result depends on a denormal operand being read as zero. Negate and Abs may pass
/// one on, in place of its zero.
bool needs_flushed_operands(Op op) {
  return op != Op::Negate && op != Op::Abs && op != Op::Canonicalize && op != Op::Select &&
         op != Op::ToBits && op != Op::FloatToSigned && op != Op::FloatToUnsigned;
}

/// {0}, {1} and {2} are the operands, {3} is the name of the last one's type.
std::string_view pattern(Op op, Kind kind, bool r700) {
  const bool real = is_real(kind);
  switch (op) {
  case Op::Add: return "{0} + {1}";
  case Op::Subtract: return "{0} - {1}";
  case Op::Multiply: return r700 && real ? "multiply_{3}({0}, {1})" : "{0} * {1}";
  case Op::Negate:
    return r700 && kind == Kind::Float ? "as_float(as_uint({0}) ^ sign_bit)" : "-{0}";
  case Op::Quotient: return r700 ? "quotient_{3}({0}, {1})" : "{0} / {1}";
  case Op::Canonicalize: return r700 ? "canonical_{3}({0})" : "{0}";
  case Op::Abs: return "fabs({0})";
  case Op::Floor: return "floor({0})";
  case Op::Truncate: return "trunc({0})";
  case Op::Sqrt: return "sqrt({0})";
  case Op::Fma: return "fma({0}, {1}, {2})";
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
  case Op::ToBits: return "as_uint({0})";
  case Op::FromBits: return "as_float({0})";
  case Op::Divide: return "{0} / {1}";
  case Op::Min: return "fmin({0}, {1})";
  case Op::Max: return "fmax({0}, {1})";
  case Op::Fmod: return "fmod({0}, {1})";
  case Op::Rsqrt: return "rsqrt({0})";
  case Op::Exp: return "exp({0})";
  case Op::Log: return "log({0})";
  case Op::Pow: return "pow({0}, {1})";
  case Op::Sin: return "sin({0})";
  case Op::Cos: return "cos({0})";
  case Op::Asin: return "asin({0})";
  case Op::Acos: return "acos({0})";
  }
  throw std::logic_error("unknown operation");
}

} // namespace

std::string_view type_name(Kind kind) {
  constexpr std::string_view names[] = {"bool", "uint", "float", "double"};
  return names[core::index(kind)];
}

std::string prelude(Arithmetic arithmetic, bool with_doubles) {
  using fmt::arg;
  std::string text = with_doubles ? "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" : "";
  if (arithmetic == Arithmetic::Native)
    return text + "#pragma OPENCL FP_CONTRACT ON\n";

  text += "#pragma OPENCL FP_CONTRACT OFF\n";
  text += fmt::format(r700_helpers, arg("real", "float"), arg("word", "uint"),
                      arg("sign", "0x80000000u"), arg("exponent", "0x7f800000u"),
                      arg("smallest", "FLT_MIN"), arg("nan", literal(Kind::Int, core::float_nan)));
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

std::string expression(Arithmetic arithmetic, Op op, Kind kind,
                       std::array<std::string, 3> operands) {
  const bool r700 = arithmetic == Arithmetic::R700;
  if (r700 && is_real(kind) && needs_flushed_operands(op))
    for (std::string& operand : operands)
      operand = fmt::format("flush_{}({})", type_name(kind), operand);
  return fmt::format(fmt::runtime(pattern(op, kind, r700)), operands[0], operands[1], operands[2],
                     type_name(kind));
}

} // namespace brooksim::opencl
