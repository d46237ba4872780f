#include "sim/model/op.h"

#include "sim/model/primitives.h"

#include <optional>

namespace brooksim::core {
namespace {

struct Signature {
  std::string_view name;
  unsigned arity;
  std::optional<Kind> result; ///< None for that of the last operand.
};

Signature signature(Op op) {
  switch (op) {
  case Op::Add: return {"add", 2};
  case Op::Subtract: return {"subtract", 2};
  case Op::Multiply: return {"multiply", 2};
  case Op::Negate: return {"negate", 1};
  case Op::Quotient: return {"quotient", 2};
  case Op::Canonicalize: return {"canonicalize", 1};
  case Op::Abs: return {"abs", 1};
  case Op::Floor: return {"floor", 1};
  case Op::Truncate: return {"truncate", 1};
  case Op::Sqrt: return {"sqrt", 1};
  case Op::Fma: return {"fma", 3};
  case Op::DivideUnsigned: return {"divide_unsigned", 2};
  case Op::RemainderUnsigned: return {"remainder_unsigned", 2};
  case Op::ShiftLeft: return {"shift_left", 2};
  case Op::ShiftRightSigned: return {"shift_right_signed", 2};
  case Op::ShiftRightUnsigned: return {"shift_right_unsigned", 2};
  case Op::And: return {"and", 2};
  case Op::Or: return {"or", 2};
  case Op::Xor: return {"xor", 2};
  case Op::Not: return {"not", 1};
  case Op::Equal: return {"equal", 2, Kind::Bool};
  case Op::NotEqual: return {"not_equal", 2, Kind::Bool};
  case Op::Less: return {"less", 2, Kind::Bool};
  case Op::LessEqual: return {"less_equal", 2, Kind::Bool};
  case Op::LessUnsigned: return {"less_unsigned", 2, Kind::Bool};
  case Op::Select: return {"select", 3};
  case Op::SignedToFloat: return {"signed_to_float", 1, Kind::Float};
  case Op::UnsignedToFloat: return {"unsigned_to_float", 1, Kind::Float};
  case Op::FloatToSigned: return {"float_to_signed", 1, Kind::Int};
  case Op::FloatToUnsigned: return {"float_to_unsigned", 1, Kind::Int};
  case Op::FloatToDouble: return {"float_to_double", 1, Kind::Double};
  case Op::DoubleToFloat: return {"double_to_float", 1, Kind::Float};
  case Op::ToBits: return {"to_bits", 1, Kind::Int};
  case Op::FromBits: return {"from_bits", 1, Kind::Float};
  case Op::Divide: return {"divide", 2};
  case Op::Min: return {"min", 2};
  case Op::Max: return {"max", 2};
  case Op::Fmod: return {"fmod", 2};
  case Op::Rsqrt: return {"rsqrt", 1};
  case Op::Exp: return {"exp", 1};
  case Op::Log: return {"log", 1};
  case Op::Pow: return {"pow", 2};
  case Op::Sin: return {"sin", 1};
  case Op::Cos: return {"cos", 1};
  case Op::Asin: return {"asin", 1};
  case Op::Acos: return {"acos", 1};
  }
  return {};
}

} // namespace

unsigned arity(Op op) { return signature(op).arity; }
std::string_view name(Op op) { return signature(op).name; }
Kind result_kind(Op op, Kind operand) { return signature(op).result.value_or(operand); }

Bits evaluate(Op op, Kind kind, Bits a, Bits b, Bits c) { return primitive(op, kind, a, b, c); }

} // namespace brooksim::core
