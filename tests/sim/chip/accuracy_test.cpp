// Measures each intrinsic against Boost.Multiprecision. The error must be within the model's bound,
// and must be the one that docs/arithmetic.md gives.

#include "base/files.h"
#include "sim/chip/arithmetic.h"
#include "sim/ir/builder.h"
#include "tests/support/catch.h"

#include <boost/multiprecision/cpp_bin_float.hpp>
#include <fmt/format.h>

#include <bit>
#include <functional>
#include <map>
#include <numbers>
#include <random>
#include <span>

namespace brooksim::core {
namespace {

using Real = boost::multiprecision::cpp_bin_float_quad;

/// An operation as the library expands it, run one primitive at a time.
class Expansion {
public:
  explicit Expansion(Op op) {
    Builder builder(kernel_);
    const Term x = builder.add_constant(Kind::Float);
    const Term y = builder.add_constant(Kind::Float);
    builder.store(builder.add_memory({"result", Access::Output, {Scalar::Float}}), {},
                  {builder.apply(op, x, y)});
    kernel_ = expand_intrinsics(kernel_);
  }

  float operator()(float x, float y = 0) const {
    std::vector<Bits> values(kernel_.values.size());
    for (const Stmt& stmt : std::span(kernel_.body).first(kernel_.body.size() - 1)) {
      const auto& [result, definition] = std::get<Let>(stmt.node);
      Bits& bits = values[index(result)];
      if (const auto* literal = std::get_if<Literal>(&definition))
        bits = literal->bits;
      else if (const auto* constant = std::get_if<Constant>(&definition))
        bits = std::bit_cast<std::uint32_t>(constant->slot == 0 ? x : y);
      else if (const auto& [op, operands] = std::get<Apply>(definition); arity(op) > 0)
        bits = evaluate(op, kernel_.kind(operands[arity(op) - 1]), values[index(operands[0])],
                        values[index(operands[1])], values[index(operands[2])]);
    }
    const Value result = *std::get<Store>(kernel_.body.back().node).values[0];
    return std::bit_cast<float>(static_cast<std::uint32_t>(values[index(result)]));
  }

private:
  Kernel kernel_;
};

Real true_value(Op op, const Real& x, const Real& y) {
  const std::map<Op, std::function<Real()>> functions{
      {Op::Divide, [&] { return x / y; }},
      {Op::Fmod, [&] { return x - y * trunc(x / y); }}, // Boost 1.90's fmod errs if x < 0.
      {Op::Sqrt, [&] { return sqrt(x); }},
      {Op::Rsqrt, [&] { return 1 / sqrt(x); }},
      {Op::Exp, [&] { return exp(x); }},
      {Op::Log, [&] { return log(x); }},
      {Op::Pow, [&] { return exp(y * log(x)); }},
      {Op::Sin, [&] { return sin(x); }},
      {Op::Cos, [&] { return cos(x); }},
      {Op::Asin, [&] { return asin(x); }},
      {Op::Acos, [&] { return acos(x); }},
      {Op::Atan, [&] { return atan(x); }},
      {Op::Tan, [&] { return tan(x); }},
      {Op::Reciprocal, [&] { return 1 / x; }},
      {Op::Exp2, [&] { return exp(x * log(Real(2))); }},
      {Op::Log2, [&] { return log(x) / log(Real(2)); }},
  };
  return functions.at(op)();
}

struct Interval {
  double low = 0, high = 0;

  /// Evenly, or evenly in the logarithm if the interval is positive.
  float draw(std::mt19937& generator) const {
    const double share = std::ldexp(static_cast<double>(generator()), -32);
    return static_cast<float>(low > 0 ? low * std::pow(high / low, share)
                                      : low + (high - low) * share);
  }
};

enum class Unit { Ulp, Absolute };

struct Measurement {
  std::string_view call, range; ///< The first two columns of the table.
  Op op;
  Interval x, y;
  Unit unit;
  double bound;
};

double worst_error(const Measurement& measurement) {
  const Expansion simulated(measurement.op);
  std::mt19937 generator(1);
  double worst = 0;
  for (int i = 0; i < 10'000; ++i) {
    const float x = measurement.x.draw(generator);
    const float y = measurement.y.draw(generator);
    const Real truth = true_value(measurement.op, x, y);
    double error = static_cast<double>(abs(simulated(x, y) - truth));
    if (measurement.unit == Unit::Ulp)
      error = std::ldexp(error, 23 - std::ilogb(static_cast<double>(truth)));
    if (!(error <= worst))
      worst = std::isnan(error) ? INFINITY : error;
  }
  return worst;
}

// Each bound is the model's, or follows from it. A rounding costs 2^-24 of the value, which is up
// to one ULP. In exp and pow the exponent t is itself rounded, and 2^t turns k such roundings into
// k t ln 2 ULP. An angle x in turns has an error of 2^-24 (2 |x| + 2 pi) radians.
constexpr Interval wide{1e-15, 1e15};
constexpr auto measurements = std::to_array<Measurement>({
    {"x / y", "1e-15 to 1e15", Op::Divide, wide, wide, Unit::Ulp, 1.5},
    {"1 / x", "1e-15 to 1e15", Op::Reciprocal, wide, {}, Unit::Ulp, 0.5},
    {"sqrt(x)", "1e-15 to 1e15", Op::Sqrt, wide, {}, Unit::Ulp, 0.5},
    {"rsqrt(x)", "1e-15 to 1e15", Op::Rsqrt, wide, {}, Unit::Ulp, 2},
    {"exp2(x)", "-125 to 127", Op::Exp2, {-125, 127}, {}, Unit::Ulp, 2},
    {"log2(x)", "0.5 to 2", Op::Log2, {0.5, 2}, {}, Unit::Ulp, 2},
    {"log2(x)", "1e-15 to 1e15", Op::Log2, wide, {}, Unit::Ulp, 2},
    {"pow(2, y)", "-125 to 127", Op::Pow, {2, 2}, {-125, 127}, Unit::Ulp, 2},
    {"exp(x)", "-1 to 1", Op::Exp, {-1, 1}, {}, Unit::Ulp, 2 + 3},
    {"exp(x)", "-80 to 80", Op::Exp, {-80, 80}, {}, Unit::Ulp, 2 + 3 * 80},
    {"log(x)", "0.5 to 2", Op::Log, {0.5, 2}, {}, Unit::Ulp, 2 + 2},
    {"log(x)", "1e-15 to 1e15", Op::Log, wide, {}, Unit::Ulp, 2 + 2},
    {"pow(x, y)", "x 0.1 to 10, y -4 to 4", Op::Pow, {0.1, 10}, {-4, 4}, Unit::Ulp, 2 + 5 * 9.3},
    {"asin(x)", "-1 to 1", Op::Asin, {-1, 1}, {}, Unit::Ulp, 4},
    {"acos(x)", "-1 to 1", Op::Acos, {-1, 1}, {}, Unit::Ulp, 4},
    {"atan(x)", "-4 to 4", Op::Atan, {-4, 4}, {}, Unit::Ulp, 4},
    {"atan(x)", "1e-15 to 1e15", Op::Atan, wide, {}, Unit::Ulp, 4},
    {"tan(x)", "-1.5 to 1.5", Op::Tan, {-1.5, 1.5}, {}, Unit::Absolute, 1e-6 / (0.07 * 0.07)},
    {"sin(x)", "-3.14 to 3.14", Op::Sin, {-3.14, 3.14}, {}, Unit::Absolute, 1e-6},
    {"cos(x)", "-3.14 to 3.14", Op::Cos, {-3.14, 3.14}, {}, Unit::Absolute, 1e-6},
    {"sin(x)", "-314 to 314", Op::Sin, {-314, 314}, {}, Unit::Absolute, 0.0008}, // D3D10's
    {"cos(x)", "-314 to 314", Op::Cos, {-314, 314}, {}, Unit::Absolute, 0.0008},
    {"fmod(x, y)",
     "x -100 to 100, y 1 to 10",
     Op::Fmod,
     {-100, 100},
     {1, 10},
     Unit::Absolute,
     8e-6},
});

TEST_CASE("each intrinsic is as accurate as the model and the manual say") {
  const std::string manual = read_file("docs/arithmetic.md");
  for (const Measurement& measurement : measurements) {
    const double error = worst_error(measurement);
    const std::string row =
        fmt::format("| `{}` | {} | {} |", measurement.call, measurement.range,
                    measurement.unit == Unit::Ulp ? fmt::format("{:.1f} ULP", error)
                                                  : fmt::format("{:.1e} absolute", error));
    INFO(row);
    CHECK(error <= measurement.bound);
    CHECK(manual.find(row) != std::string::npos);
  }
}

TEST_CASE("intrinsics are exact where the instruction set's manual says that they are") {
  CHECK(Expansion(Op::Divide)(1, 1) == 1);
  CHECK(Expansion(Op::Rsqrt)(1) == 1);
  CHECK(Expansion(Op::Reciprocal)(1) == 1);
  CHECK(Expansion(Op::Exp2)(0) == 1);
  CHECK(Expansion(Op::Log2)(1) == 0);
  CHECK(Expansion(Op::Exp)(0) == 1);
  CHECK(Expansion(Op::Log)(1) == 0);
}

TEST_CASE("an angle is reduced by the four instructions that were seen on the chip") {
  const auto number = [](std::uint32_t bits) { return std::bit_cast<float>(bits); };
  const Expansion sin(Op::Sin), cos(Op::Cos);
  std::mt19937 generator(1);
  for (int i = 0; i < 1000; ++i) {
    // Out here, a reduction that rounds elsewhere is off by up to a thousandth of a turn.
    const float x = Interval{1e3, 1e5}.draw(generator);
    const float shifted = std::fma(x, number(0x3E22'F983), 0.5F);
    const float radians =
        std::fma(shifted - std::floor(shifted), number(0x40C9'0FDB), -number(0x4049'0FDB));
    const double angle = 2 * std::numbers::pi * (radians * number(0x3E22'F983));
    CAPTURE(x);
    REQUIRE(std::abs(sin(x) - std::sin(angle)) < 3e-7);
    REQUIRE(std::abs(cos(x) - std::cos(angle)) < 3e-7);
  }
}

TEST_CASE("whole powers of two are exact, and the circular functions keep their range") {
  const Expansion pow(Op::Pow), sin(Op::Sin), cos(Op::Cos);
  for (int n = -126; n < 128; ++n)
    CHECK(pow(2, static_cast<float>(n)) == std::ldexp(1.0F, n));
  CHECK(sin(0) == 0);
  CHECK(cos(0) == 1);
  float greatest = 0;
  for (int i = -20'000; i < 20'000; ++i)
    greatest = std::max(greatest, sin(1.5707963F + std::ldexp(static_cast<float>(i), -23)));
  CHECK(greatest == 1);
}

} // namespace
} // namespace brooksim::core
