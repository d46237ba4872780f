#include "tools/sanitize/operation.h"

#include "sim/ir/primitives.h"
#include "tools/wording.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace brooksim {

using namespace core;

namespace {

Scalar scalar_of_operands(const Operation& operation) {
  return operation.kind == Kind::Double        ? Scalar::Double
         : operation.kind == Kind::Float       ? Scalar::Float
         : operation.op == Op::UnsignedToFloat ? Scalar::UInt
                                               : Scalar::Int;
}

} // namespace

double Operation::operator[](unsigned operand) const {
  return value_of(operands[operand], scalar_of_operands(*this));
}

Address operands_of(const Apply& apply, const Wavefront& wavefront, unsigned lane) {
  Address bits{};
  for (unsigned i = 0; i < arity(apply.op); ++i)
    bits[i] = static_cast<std::int64_t>(wavefront[apply.operands[i]][lane]);
  return bits;
}

std::string to_string(const Operation& operation) {
  std::vector<std::string> texts(arity(operation.op));
  for (unsigned i = 0; i < texts.size(); ++i)
    texts[i] = describe_number(operation[i], scalar_of_operands(operation));
  const auto is = [&](auto... ops) { return ((operation.op == ops) || ...); };
  if (is(Op::MultiplyAdd, Op::MultiplyAddLegacy))
    return fmt::format("{} * {} + {}", texts[0], texts[1], texts[2]);
  if (is(Op::SignedToFloat, Op::UnsignedToFloat, Op::DoubleToFloat))
    return "(float)" + texts[0];
  if (is(Op::Reciprocal))
    return "1 / " + texts[0];
  const char* sign = is(Op::Add)                            ? "+"
                     : is(Op::Subtract)                     ? "-"
                     : is(Op::Multiply, Op::MultiplyLegacy) ? "*"
                     : is(Op::Divide, Op::Quotient)         ? "/"
                                                            : nullptr;
  return sign ? fmt::format("{} {} {}", texts[0], sign, texts[1])
              : fmt::format("{}({})", name(operation.op), fmt::join(texts, ", "));
}

bool is_copy(Op op) { return op == Op::Select || (op >= Op::ToBits && op <= Op::NumberToBits); }

Mask lanes_at_least(double least, Kind kind, Value value, const Wavefront& wavefront) {
  const bool is_double = kind == Kind::Double;
  const Bits sign = Bits{1} << (is_double ? 63 : 31);
  // Adding this to a magnitude's bits carries into the sign's place, if it is large enough.
  const Bits gap = sign - (is_double ? to_bits(least) : to_bits(static_cast<float>(least)));
  const auto carried = [=](Bits bits) { return ((bits & (sign - 1)) + gap) & sign; };
  const Lanes<Bits>& reals = wavefront[value];
  Bits any = 0;
#pragma GCC unroll 8
  for (const Bits bits : reals) // Mostly there is none, and this loop is vector code.
    any |= (bits & (sign - 1)) + gap;
  Mask lanes = 0;
  for (const unsigned lane : EachLane{(any & sign) != 0 ? wavefront.active : 0})
    lanes |= carried(reals[lane]) ? lane_bit(lane) : 0;
  return lanes;
}

} // namespace brooksim
