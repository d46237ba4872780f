#include "sim/ir/analysis/affine.h"

namespace brooksim::core {

AffineRule affine_rule(Op op) {
  switch (op) {
  case Op::Add: return AffineRule::Sum;
  case Op::Subtract: return AffineRule::Difference;
  case Op::Negate: return AffineRule::Negation;
  case Op::Multiply: return AffineRule::Product;
  case Op::ShiftLeft: return AffineRule::Shift;
  case Op::Canonicalize:
  case Op::Floor:
  case Op::Truncate: return AffineRule::Rounding;
  case Op::SignedToFloat: return AffineRule::ToFloat;
  case Op::FloatToSigned: return AffineRule::ToInteger;
  case Op::UnsignedToFloat:
  case Op::FloatToUnsigned:
    return AffineRule::UnsignedConversion;
    // clang-format off
  case Op::Quotient: case Op::Abs: case Op::Sqrt: case Op::Fma: case Op::DivideUnsigned:
  case Op::RemainderUnsigned: case Op::ShiftRightSigned: case Op::ShiftRightUnsigned: case Op::And:
  case Op::Or: case Op::Xor: case Op::Not: case Op::Equal: case Op::NotEqual: case Op::Less:
  case Op::LessEqual: case Op::LessUnsigned: case Op::Select: case Op::FloatToDouble:
  case Op::DoubleToFloat: case Op::ToBits: case Op::FromBits: case Op::HighWord: case Op::FromWords:
  case Op::MultiplyHighSigned: case Op::MultiplyHighUnsigned: case Op::LowWord:
  case Op::NumberToBits:
  case Op::Divide: case Op::Reciprocal: case Op::MultiplyAdd: case Op::MultiplyLegacy:
  case Op::MultiplyAddLegacy: case Op::Min: case Op::Max: case Op::Fmod: case Op::Rsqrt:
  case Op::Exp: case Op::Exp2: case Op::Log: case Op::Log2: case Op::Pow: case Op::Sin:
  case Op::Cos: case Op::Tan: case Op::Asin: case Op::Acos: case Op::Atan:
    // clang-format on
    break;
  }
  return AffineRule::None;
}

} // namespace brooksim::core
