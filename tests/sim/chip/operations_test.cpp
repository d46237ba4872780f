// The operations that Brook+ source cannot reach, on every engine. The corpus covers the others.

#include "gpu/gpu_engine.h"
#include "interp/kernel/reference_engine.h"
#include "sim/ir/builder.h"
#include "sim/ir/primitives.h"
#include "sim/jit/jit_engine.h"
#include "tests/support/catch.h"

#include <boost/multiprecision/cpp_bin_float.hpp>
#include <fmt/format.h>

#include <numbers>
#include <random>

namespace brooksim::core {
namespace {

using Word = std::uint32_t;
using Operands = std::array<Word, 3>;
/// From three Ints to an Int.
using Formula = std::function<Term(Term, Term, Term)>;

constexpr Word minus = 0x8000'0000, plus_infinity = 0x7F80'0000, odd_nan = 0x7F81'2345;

Word word(float number) { return std::bit_cast<Word>(number); }
Term as_float(Term bits) { return apply(Op::FromBits, bits); }

Formula on_floats(Op op) {
  return [op](Term a, Term b, Term c) {
    return apply(Op::ToBits, a.builder->apply(op, as_float(a), as_float(b), as_float(c)));
  };
}

std::unique_ptr<Engine> opencl_engine(Arithmetic arithmetic) {
  const char* device = std::getenv("BROOKSIM_TEST_DEVICE");
  return make_gpu_engine(device ? device : "cpu", arithmetic);
}

std::vector<Word> results_of(Engine& engine, const Formula& formula,
                             const std::vector<Operands>& operands) {
  constexpr Numeric triple{Scalar::Int, 3}, single{Scalar::Int};
  Kernel kernel{.name = "k"};
  Builder builder(kernel);
  const std::vector<Term> in = builder.load(builder.add_memory({"in", Access::Input, triple}));
  const Term result = formula(in[0], in[1], in[2]);
  builder.store(builder.add_memory({"out", Access::Output, single}), {}, {result});

  const Extent extent{static_cast<std::uint32_t>(operands.size()), 1, 1};
  const auto input = engine.allocate(triple, extent), output = engine.allocate(single, extent);
  const auto executable = engine.compile(kernel);
  engine.upload(std::as_bytes(std::span(operands)), *input);
  engine.launch({.executable = executable.get(),
                 .buffers = std::array{input.get(), output.get()},
                 .domain = {.extent = extent}});
  std::vector<Word> results(operands.size());
  engine.download(*output, std::as_writable_bytes(std::span(results)));
  return results;
}

struct Example {
  Operands operands;
  Word result;
};

std::vector<Operands> operands_of(const std::vector<Example>& examples) {
  std::vector<Operands> operands(examples.size());
  std::ranges::transform(examples, operands.begin(), &Example::operands);
  return operands;
}

void check_on(Engine& engine, const Formula& formula, const std::vector<Example>& examples) {
  const std::vector<Word> results = results_of(engine, formula, operands_of(examples));
  for (std::size_t i = 0; i < examples.size(); ++i)
    if (const auto& [in, expected] = examples[i]; results[i] != expected)
      FAIL(fmt::format("{}: {:#x}, {:#x}, {:#x} gave {:#x}, not {:#x}", engine.describe(), in[0],
                       in[1], in[2], results[i], expected));
  SUCCEED();
}

void check_everywhere(const Formula& formula, const std::vector<Example>& examples) {
  check_on(*make_reference_engine(), formula, examples);
  check_on(*make_jit_engine({.disk_cache = false}), formula, examples);
  check_on(*opencl_engine(Arithmetic::R700), formula, examples);
}

/// The IL guide's words, in numbers long enough for every sum.
Word documented_multiply_add(const Operands& operands) {
  using Real = boost::multiprecision::number<
      boost::multiprecision::cpp_bin_float<512, boost::multiprecision::digit_base_2>,
      boost::multiprecision::et_off>;
  const auto number = [&](unsigned i) { return double{flushed(from_bits<float>(operands[i]))}; };
  int exponent = 0;
  const double digits = std::ldexp(std::frexp(number(0) * number(1), &exponent), 26);
  const double sticky = std::copysign(digits == std::trunc(digits) ? 0 : 0.5, digits);
  const double product = std::ldexp(std::trunc(digits) + sticky, exponent - 26);
  if (const double sum = product + number(2); sum == 0 || !std::isfinite(sum))
    return canonical(static_cast<float>(sum));
  const float rounded = frexp(Real(product) + number(2), &exponent).convert_to<float>();
  const double result = std::ldexp(double{rounded}, exponent);
  return word(static_cast<float>(std::abs(result) < 0x1p-126 ? result * 0 : result));
}

TEST_CASE("multiply-add cuts its product to 26 bits and a sticky bit, and rounds once") {
  const Word above_one = word(1 + 0x1p-12F), just_above_one = word(1 + 0x1p-23F);
  std::vector<Example> examples{
      // Two roundings would lose the 2^-24.
      {{above_one, above_one, word(-1)}, word(0x1p-11F + 0x1p-24F)},
      // Of 1 + 2^-22 + 2^-46, the last term survives as the sticky bit.
      {{just_above_one, just_above_one, word(-1 - 0x1p-22F)}, word(0x1p-26F)},
      {{word(0x1p127F), word(2), word(-0x1p127F)}, word(0x1p127F)},
      {{word(0x1p127F), word(4), minus | plus_infinity}, minus | plus_infinity},
      {{word(0x1p-100F), word(0x1p-27F), word(0x1p-126F)}, word(0x1.8p-126F)},
      {{word(0x1p-100F), word(-0x1p-27F), 0}, minus},
      {{word(3), word(-2), word(6)}, 0},
      {{plus_infinity, 1, word(1)}, float_nan},
  };

  const Word corners[] = {0,           minus,       1,       0x807F'FFFF,  0x0080'0000,
                          0x8080'0001, 0x3F7F'FFFF, word(1), word(-3),     0x7F7F'FFFF,
                          0xFF7F'FFFF, 0xFF80'0000, odd_nan, plus_infinity};
  const auto add = [&](Operands it) { examples.push_back({it, documented_multiply_add(it)}); };
  for (const Word a : corners)
    for (const Word b : corners)
      for (const Word c : corners)
        add({a, b, c});

  // Short significands make ties, and an addend near the product makes it cancel.
  std::mt19937 generator(1);
  const auto below = [&](Word limit) { return static_cast<Word>(generator() % limit); };
  const auto any = [&] { return static_cast<Word>(generator()); };
  for (int i = 0; i < 20'000; ++i) {
    const Word a = any() & ~0U << (i % 16), b = any() & ~0U << (i % 13);
    const Word opposite = word(-from_bits<float>(a) * from_bits<float>(b));
    add({a, b, opposite + below(5) - 2});
    add({a, b, (opposite ^ (any() & 0x807F'FFFF)) + ((below(64) - 32) << 23)});
  }
  check_everywhere(on_floats(Op::MultiplyAdd), examples);
}

TEST_CASE("in the legacy multiplies, zero times anything is zero") {
  check_everywhere(on_floats(Op::MultiplyLegacy), {{{0, plus_infinity}, 0},
                                                   {{odd_nan, minus}, 0},
                                                   {{1, plus_infinity}, 0},
                                                   {{odd_nan, word(1)}, float_nan},
                                                   {{word(3), word(-2)}, word(-6)}});
  const Word above_one = word(1 + 0x1p-12F);
  check_everywhere(on_floats(Op::MultiplyAddLegacy),
                   {{{0, plus_infinity, word(5)}, word(5)},
                    {{odd_nan, minus, 1}, 0},
                    {{0, 0, odd_nan}, float_nan},
                    {{above_one, above_one, word(-1)}, word(0x1p-11F + 0x1p-24F)}});
}

TEST_CASE("the high multiplies give the upper half of the product") {
  check_everywhere([](Term a, Term b, Term) { return apply(Op::MultiplyHighUnsigned, a, b); },
                   {{{~0U, ~0U}, ~0U - 1}, {{minus, 6}, 3}, {{0xFFFF, 0x1'0001}, 0}});
  check_everywhere([](Term a, Term b, Term) { return apply(Op::MultiplyHighSigned, a, b); },
                   {{{~0U, ~0U}, 0}, {{minus, 6}, 0U - 3}, {{minus, minus}, 0x4000'0000}});
}

TEST_CASE("a bit cast keeps every bit of a copy, and sees the canonical bits of a result") {
  // Through a variable and a branch, so that no pass can pair the casts.
  const Formula copy_or_double = [](Term a, Term doubles, Term) {
    Builder& builder = *a.builder;
    const Variable x = builder.declare(Scalar::Float);
    builder.write(x, as_float(a));
    builder.branch(doubles != 0, [&] { builder.write(x, builder.read(x) * 2); });
    return apply(Op::ToBits, builder.read(x));
  };
  check_everywhere(copy_or_double, {{{odd_nan, 0}, odd_nan},
                                    {{minus | 5, 0}, minus | 5},
                                    {{odd_nan, 1}, float_nan},
                                    {{minus | 5, 1}, minus}});

  const auto word_of_double = [](Op half) {
    return [half](Term low, Term high, Term negates) {
      const Term x = apply(Op::FromWords, low, high);
      return apply(half, select(negates != 0, -x, x));
    };
  };
  check_everywhere(word_of_double(Op::LowWord), {{{7, 0, 0}, 7},
                                                 {{7, 0x7FF0'0000, 0}, 7},
                                                 {{7, 0, 1}, 0},
                                                 {{7, 0x7FF0'0000, 1}, 0},
                                                 {{7, 0x3FF0'0000, 1}, 7}});
  check_everywhere(word_of_double(Op::HighWord), {{{7, 1, 0}, 1},
                                                  {{7, 0x7FF0'0000, 0}, 0x7FF0'0000},
                                                  {{7, 1, 1}, minus},
                                                  {{7, 0x7FF0'0000, 1}, 0xFFF8'0000}});
}

TEST_CASE("each arithmetic gives the chip's functions their meaning") {
  const float x = 0.75F, y = -1.5F, z = 3;
  const std::pair<Op, double> meanings[] = {
      {Op::Reciprocal, 1.0 / x},        {Op::Exp2, std::exp2(double{x})},
      {Op::Log2, std::log2(double{x})}, {Op::Tan, std::tan(double{x})},
      {Op::Atan, std::atan(double{x})}, {Op::MultiplyAdd, x * y + z},
      {Op::MultiplyLegacy, x * y},      {Op::MultiplyAddLegacy, x * y + z}};
  const Operands operands{word(x), word(y), word(z)};
  for (const auto& [op, truth] : meanings) {
    INFO(name(op));
    const Formula formula = on_floats(op);
    check_on(*make_reference_engine(Arithmetic::Exact), formula,
             {{operands, word(static_cast<float>(truth))}});
    const Word native = results_of(*opencl_engine(Arithmetic::Native), formula, {operands})[0];
    const Word chip = results_of(*make_reference_engine(), formula, {operands})[0];
    CHECK(std::abs(from_bits<float>(native) - truth) < 1e-6);
    CHECK(std::abs(from_bits<float>(chip) - truth) < 1e-6);
    check_everywhere(formula, {{operands, chip}});
  }
}

TEST_CASE("the arctangent keeps the sign of a zero, and ends at a right angle") {
  const Word right_angle = word(std::numbers::pi_v<float> / 2);
  check_everywhere(on_floats(Op::Atan), {{{minus}, minus},
                                         {{plus_infinity}, right_angle},
                                         {{minus | plus_infinity}, minus | right_angle},
                                         {{odd_nan}, float_nan}});
}

} // namespace
} // namespace brooksim::core
