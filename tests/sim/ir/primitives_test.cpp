// The corners of the primitives, with values from IEEE 754 and from D3D10's rules.

#include "sim/ir/op.h"
#include "tests/support/catch.h"

namespace brooksim::core {
namespace {

constexpr Bits one = 0x3F80'0000, least_normal = 0x0080'0000, infinite = 0x7F80'0000;
constexpr Bits sign = 0x8000'0000, signalling_nan = 0x7F80'0001;

Bits on_floats(Op op, Bits a, Bits b = 0) { return evaluate(op, Kind::Float, a, b); }

TEST_CASE("float arithmetic rounds ties to even") {
  constexpr Bits half_ulp = 0x3380'0000; // 2^-24
  CHECK(on_floats(Op::Add, one, half_ulp) == one);
  CHECK(on_floats(Op::Add, one + 1, half_ulp) == one + 2);
  CHECK(on_floats(Op::Sqrt, 0x4000'0000) == 0x3FB5'04F3);
  CHECK(on_floats(Op::Quotient, one, 0x4040'0000) == 0x3EAA'AAAB);
}

TEST_CASE("denormals count as zeros of their sign, going in and coming out") {
  CHECK(on_floats(Op::Add, least_normal, least_normal - 1) == least_normal);
  CHECK(on_floats(Op::Subtract, least_normal, least_normal + 1) == sign);
  CHECK(on_floats(Op::Floor, sign + 1) == sign);
  CHECK(on_floats(Op::Quotient, one, 1) == infinite);
  CHECK(on_floats(Op::Equal, 1, sign) == 1);
  CHECK(evaluate(Op::Add, Kind::Double, 1, 1) == 0);
  CHECK(evaluate(Op::DoubleToFloat, Kind::Double, 0x3800'0000'0000'0000) == 0); // 2^-127
}

TEST_CASE("a result is tiny if it is so after rounding to 24 bits") {
  // (1 - 2^-24) * 2^-126 has 24 bits, so it stays below the least normal number.
  CHECK(on_floats(Op::Multiply, one - 1, least_normal) == 0);
  // (1 - 2^-23) * (1 + 2^-23) rounds to 1.
  CHECK(on_floats(Op::Multiply, one - 2, least_normal + 1) == least_normal);
}

TEST_CASE("arithmetic makes one NaN, and a select moves bits untouched") {
  CHECK(on_floats(Op::Subtract, infinite, infinite) == float_nan);
  CHECK(on_floats(Op::Negate, signalling_nan) == float_nan);
  CHECK(evaluate(Op::Select, Kind::Float, 1, signalling_nan, one) == signalling_nan);
  CHECK(evaluate(Op::Select, Kind::Float, 0, one, 1) == 1);
}

TEST_CASE("conversions between float and double treat a NaN as the ISA's tables 9.2 and 9.3 do") {
  CHECK(on_floats(Op::FloatToDouble, float_nan) == double_nan);
  CHECK(on_floats(Op::FloatToDouble, signalling_nan) == 0x7FF0'0000'2000'0000);
  CHECK(evaluate(Op::DoubleToFloat, Kind::Double, 0x7FF0'0000'0000'0001) == 0x7FC0'0000);
  CHECK(evaluate(Op::DoubleToFloat, Kind::Double, 0xFFFF'FFFF'FFFF'FFFF) == 0xFFC0'0000);
}

TEST_CASE("conversions to integers saturate at the exact bounds") {
  CHECK(on_floats(Op::FloatToSigned, 0x4EFF'FFFF) == 0x7FFF'FF80);
  CHECK(on_floats(Op::FloatToSigned, 0x4F00'0000) == 0x7FFF'FFFF);
  CHECK(on_floats(Op::FloatToSigned, 0xCF00'0000) == 0x8000'0000);
  CHECK(on_floats(Op::FloatToUnsigned, 0x4F7F'FFFF) == 0xFFFF'FF00);
  CHECK(on_floats(Op::FloatToUnsigned, 0x4F80'0000) == 0xFFFF'FFFF);
}

} // namespace
} // namespace brooksim::core
