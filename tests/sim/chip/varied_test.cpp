// `--arith varied` keeps within AMD's bounds and its exact cases, and uses the room that they
// leave.

#include "interp/kernel/reference_engine.h"
#include "sim/device/varied_engine.h"
#include "sim/ir/builder.h"
#include "tests/support/catch.h"

#include <cmath>

namespace brooksim {
namespace {

using core::Op;
using core::Term;

/// Runs a formula of one number.
template <class Result, class Operand>
std::vector<Result> varied(std::uint32_t seed, const std::vector<Operand>& operands,
                           const std::function<Term(Term)>& formula) {
  const auto format = []<class T>(T) {
    return Numeric{std::is_same_v<T, float> ? Scalar::Float
                   : sizeof(T) == 1         ? Scalar::UChar
                                            : Scalar::UInt};
  };
  core::Kernel kernel;
  core::Builder builder(kernel);
  const core::Memory in = builder.add_memory({"in", core::Access::Input, format(Operand{})});
  const core::Memory out = builder.add_memory({"out", core::Access::Output, format(Result{})});
  builder.store(out, {}, {formula(builder.load(in)[0]).value});

  const auto engine = make_varied_engine(make_reference_engine(), seed);
  const Extent extent{static_cast<std::uint32_t>(operands.size()), 1, 1};
  const auto from = engine->allocate(format(Operand{}), extent),
             to = engine->allocate(format(Result{}), extent);
  engine->upload(std::as_bytes(std::span(operands)), *from);
  engine->launch(
      {engine->compile(kernel).get(), std::array{from.get(), to.get()}, {}, {.extent = extent}});
  std::vector<Result> results(operands.size());
  engine->download(*to, std::as_writable_bytes(std::span(results)));
  return results;
}

std::vector<float> varied(std::uint32_t seed, Op op, const std::vector<float>& operands) {
  return varied<float>(seed, operands, [=](Term x) { return apply(op, x); });
}

TEST_CASE("each approximation moves, but stays within its bound") {
  struct Function {
    Op op;
    double (*truth)(double);
    double low, high;
    double relative, absolute; ///< The bound is one of these.
  };
  // The roots and the reciprocal have no documented bound. Theirs is the model's error and 1 ULP.
  for (const auto& [op, truth, low, high, relative, absolute] : std::vector<Function>{
           {Op::Reciprocal, [](double x) { return 1 / x; }, 0.01, 100, 1.5 * 0x1p-23, 0},
           {Op::Sqrt, [](double x) { return std::sqrt(x); }, 0.01, 100, 1.5 * 0x1p-23, 0},
           {Op::Rsqrt, [](double x) { return 1 / std::sqrt(x); }, 0.01, 100, 2 * 0x1p-23, 0},
           {Op::Exp2, [](double x) { return std::exp2(x); }, -100, 100, 0x1p-21, 0},
           {Op::Log2, [](double x) { return std::log2(x); }, 0.01, 100, 0x1p-21, 0},
           {Op::Sin, [](double x) { return std::sin(x); }, -314, 314, 0, 0.0008},
           {Op::Cos, [](double x) { return std::cos(x); }, -314, 314, 0, 0.0008},
           {Op::Asin, [](double x) { return std::asin(x); }, -1, 1, 0, 0.002},
           {Op::Acos, [](double x) { return std::acos(x); }, -1, 1, 0, 0.002}}) {
    INFO(name(op));
    std::vector<float> operands(9973);
    for (std::size_t i = 0; i < operands.size(); ++i)
      operands[i] = static_cast<float>(low + (high - low) * (i + 0.5) / operands.size());
    const std::vector<float> results = varied(7, op, operands);
    double worst = 0;
    for (std::size_t i = 0; i < operands.size(); ++i)
      if (const double wanted = truth(operands[i]); wanted != results[i])
        worst = std::max(worst,
                         std::abs(results[i] - wanted) / (absolute + relative * std::abs(wanted)));
    CHECK(worst <= 1);
    CHECK(worst > 0.7);
    CHECK((results == varied(7, op, operands)));
    CHECK((results != varied(8, op, operands)));
  }
}

TEST_CASE("the exact cases stay exact under every seed") {
  using Floats = std::vector<float>;
  for (std::uint32_t seed = 0; seed < 20; ++seed) {
    CHECK(varied(seed, Op::Reciprocal, {1, -8, 0, INFINITY}) == Floats{1, -0.125, INFINITY, 0});
    CHECK(varied(seed, Op::Sqrt, {1, 4, 0, INFINITY}) == Floats{1, 2, 0, INFINITY});
    CHECK(varied(seed, Op::Rsqrt, {1, 4, 0}) == Floats{1, 0.5, INFINITY});
    CHECK(varied(seed, Op::Log2, {1, 8, 0}) == Floats{0, 3, -INFINITY});
    CHECK(varied(seed, Op::Exp2, {0, 3, -500.5, 500.5}) == Floats{1, 8, 0, INFINITY});
  }
}

TEST_CASE("a product is merged into its sum") {
  // 4097 squared is 2^24 + 2^13 + 1.
  const std::vector<float> x{4097};
  CHECK(varied<float>(1, x, [](Term a) { return a * a - 16785408; })[0] == 1);
  CHECK(varied<float>(2, x, [](Term a) { return 16785408 - a * a; })[0] == -1);
}

TEST_CASE("seed 1 takes the other reading of each rule that we chose") {
  using Words = std::vector<std::uint32_t>;
  const auto bits = [](Term x) { return apply(Op::ToBits, x); };
  CHECK(varied<std::uint32_t, float>(1, {0x1p32F + 512, -0x1p32F - 512, -1.5F, 0x1p60F},
                                     [](Term x) { return apply(Op::FloatToUnsigned, x); }) ==
        Words{512, 0xFFFF'FE00, 0xFFFF'FFFF, 0});
  CHECK(varied<std::uint32_t>(1, Words{31, 32, 33}, [](Term n) { return n.like(1) << n; }) ==
        Words{0x8000'0000, 0, 0});
  CHECK(varied<std::uint32_t>(1, Words{0, 2}, [](Term n) {
          return apply(Op::DivideUnsigned, n.like(7), n);
        }) == Words{0, 3});
  CHECK(varied<std::uint32_t, float>(1, {INFINITY}, [&](Term x) { return bits(x * 0); }) ==
        Words{0x7FFF'FFFF});
  CHECK(varied<std::uint32_t, float>(1, {-5}, [&](Term x) {
          return bits(apply(Op::MultiplyLegacy, x, x.like(0)));
        }) == Words{0x8000'0000});
  CHECK(varied<std::uint8_t>(1, Words{300, 0xFFFF'FFFF, 7}, std::identity()) ==
        std::vector<std::uint8_t>{255, 0, 7});
}

} // namespace
} // namespace brooksim
