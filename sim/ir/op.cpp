#include "sim/ir/op.h"

#include "sim/ir/primitives.h"

#include <optional>

namespace brooksim::core {
namespace {

/// A set of kinds, one to a bit.
using Kinds = unsigned;

constexpr Kinds only(Kind kind) { return 1U << static_cast<unsigned>(kind); }

struct Signature {
  std::string_view name;
  unsigned arity;
  Kinds operands;
  std::optional<Kind> result; ///< None for that of the last operand.
};

Signature signature(Op op) {
  constexpr Kinds bools = only(Kind::Bool), ints = only(Kind::Int), floats = only(Kind::Float),
                  doubles = only(Kind::Double), reals = floats | doubles, numbers = ints | reals;
  switch (op) {
  case Op::Add: return {"add", 2, numbers};
  case Op::Subtract: return {"subtract", 2, numbers};
  case Op::Multiply: return {"multiply", 2, numbers};
  case Op::Negate: return {"negate", 1, numbers};
  case Op::Quotient: return {"quotient", 2, reals};
  case Op::Canonicalize: return {"canonicalize", 1, reals};
  case Op::Abs: return {"abs", 1, floats};
  case Op::Floor: return {"floor", 1, floats};
  case Op::Truncate: return {"truncate", 1, floats};
  case Op::Sqrt: return {"sqrt", 1, floats};
  case Op::Fma: return {"fma", 3, floats};
  case Op::MultiplyHighSigned: return {"multiply_high_signed", 2, ints};
  case Op::MultiplyHighUnsigned: return {"multiply_high_unsigned", 2, ints};
  case Op::DivideUnsigned: return {"divide_unsigned", 2, ints};
  case Op::RemainderUnsigned: return {"remainder_unsigned", 2, ints};
  case Op::ShiftLeft: return {"shift_left", 2, ints};
  case Op::ShiftRightSigned: return {"shift_right_signed", 2, ints};
  case Op::ShiftRightUnsigned: return {"shift_right_unsigned", 2, ints};
  case Op::And: return {"and", 2, bools | ints};
  case Op::Or: return {"or", 2, bools | ints};
  case Op::Xor: return {"xor", 2, bools | ints};
  case Op::Not: return {"not", 1, bools | ints};
  case Op::Equal: return {"equal", 2, numbers, Kind::Bool};
  case Op::NotEqual: return {"not_equal", 2, numbers, Kind::Bool};
  case Op::Less: return {"less", 2, numbers, Kind::Bool};
  case Op::LessEqual: return {"less_equal", 2, numbers, Kind::Bool};
  case Op::LessUnsigned: return {"less_unsigned", 2, ints, Kind::Bool};
  case Op::Select: return {"select", 3, bools | numbers};
  case Op::SignedToFloat: return {"signed_to_float", 1, ints, Kind::Float};
  case Op::UnsignedToFloat: return {"unsigned_to_float", 1, ints, Kind::Float};
  case Op::FloatToSigned: return {"float_to_signed", 1, floats, Kind::Int};
  case Op::FloatToUnsigned: return {"float_to_unsigned", 1, floats, Kind::Int};
  case Op::FloatToDouble: return {"float_to_double", 1, floats, Kind::Double};
  case Op::DoubleToFloat: return {"double_to_float", 1, doubles, Kind::Float};
  case Op::ToBits: return {"to_bits", 1, floats, Kind::Int};
  case Op::FromBits: return {"from_bits", 1, ints, Kind::Float};
  case Op::LowWord: return {"low_word", 1, doubles, Kind::Int};
  case Op::HighWord: return {"high_word", 1, doubles, Kind::Int};
  case Op::FromWords: return {"from_words", 2, ints, Kind::Double};
  case Op::NumberToBits: return {"number_to_bits", 1, floats, Kind::Int};
  case Op::Divide: return {"divide", 2, floats};
  case Op::Reciprocal: return {"reciprocal", 1, floats};
  case Op::MultiplyAdd: return {"multiply_add", 3, floats};
  case Op::MultiplyLegacy: return {"multiply_legacy", 2, floats};
  case Op::MultiplyAddLegacy: return {"multiply_add_legacy", 3, floats};
  case Op::Min: return {"min", 2, floats};
  case Op::Max: return {"max", 2, floats};
  case Op::Fmod: return {"fmod", 2, floats};
  case Op::Rsqrt: return {"rsqrt", 1, floats};
  case Op::Exp: return {"exp", 1, floats};
  case Op::Exp2: return {"exp2", 1, floats};
  case Op::Log: return {"log", 1, floats};
  case Op::Log2: return {"log2", 1, floats};
  case Op::Pow: return {"pow", 2, floats};
  case Op::Sin: return {"sin", 1, floats};
  case Op::Cos: return {"cos", 1, floats};
  case Op::Tan: return {"tan", 1, floats};
  case Op::Asin: return {"asin", 1, floats};
  case Op::Acos: return {"acos", 1, floats};
  case Op::Atan: return {"atan", 1, floats};
  }
  return {};
}

} // namespace

unsigned arity(Op op) { return signature(op).arity; }
std::string_view name(Op op) { return signature(op).name; }
bool accepts(Op op, Kind operand) { return (signature(op).operands & only(operand)) != 0; }
Kind result_kind(Op op, Kind operand) { return signature(op).result.value_or(operand); }

Bits evaluate(Op op, Kind kind, Bits a, Bits b, Bits c) { return primitive(op, kind, a, b, c); }

} // namespace brooksim::core
