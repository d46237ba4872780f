// Operations that the fast engine computes in a way of its own, on the operands that are hardest
// for it. The expected values are the host's IEEE results, under the rules of sim/ir/op.h.

#include "sim/ir/builder.h"
#include "sim/ir/primitives.h"
#include "sim/jit/jit_engine.h"
#include "sim/jit/target.h"
#include "tests/support/catch.h"

#include <cmath>
#include <limits>
#include <random>

namespace brooksim {
namespace {

using core::Op;
using core::Term;
using jit::Path;

/// Runs `formula` on each pair of a and b.
template <class Real>
std::vector<Real> run_formula(JitOptions options, const std::function<Term(Term, Term)>& formula,
                              const std::vector<Real>& a, const std::vector<Real>& b) {
  const Numeric format{sizeof(Real) == 4 ? Scalar::Float : Scalar::Double};
  core::Kernel kernel;
  core::Builder builder(kernel);
  const Term x = builder.load(builder.add_memory({"a", core::Access::Input, format}))[0];
  const Term y = builder.load(builder.add_memory({"b", core::Access::Input, format}))[0];
  builder.store(builder.add_memory({"r", core::Access::Output, format}), {}, {formula(x, y).value});

  options.disk_cache = false;
  const auto engine = make_jit_engine(options);
  const Extent extent{static_cast<std::uint32_t>(a.size()), 1, 1};
  const std::array owned{engine->allocate(format, extent), engine->allocate(format, extent),
                         engine->allocate(format, extent)};
  engine->upload(std::as_bytes(std::span(a)), *owned[0]);
  engine->upload(std::as_bytes(std::span(b)), *owned[1]);
  const std::array buffers{owned[0].get(), owned[1].get(), owned[2].get()};
  engine->launch({engine->compile(kernel).get(), buffers, {}, {.extent = extent}});
  std::vector<Real> results(a.size());
  engine->download(*owned[2], std::as_writable_bytes(std::span(results)));
  return results;
}

/// One doubtful lane sends its whole gang to the divider, so each pair fills a gang.
class Divisions {
public:
  void add(double dividend, double divisor) {
    a_.insert(a_.end(), target_.lanes(), dividend);
    b_.insert(b_.end(), target_.lanes(), divisor);
  }

  /// Also that the share of the pairs that did without the divider lies in this range.
  void check(double least, double most) const {
    jit::PathCounts counts;
    const std::vector<double> found = run_formula<double>(
        {.vectors = 1, .always_large = true, .always_refines = true, .paths = &counts},
        [](Term x, Term y) { return apply(Op::Quotient, x, y); }, a_, b_);
    for (std::size_t i = 0; i < found.size(); ++i)
      if (core::to_bits(found[i]) != core::evaluate(Op::Quotient, core::Kind::Double,
                                                    core::to_bits(a_[i]), core::to_bits(b_[i])))
        FAIL(std::hexfloat << a_[i] << " / " << b_[i] << " gives " << found[i]);
    const double share = 1.0 * counts[Path::RefinedQuotient] * target_.lanes() / found.size();
    CHECK(share >= (target_.has_fused_multiply_add() ? least : 0));
    CHECK(share <= most);
  }

  /// In [1, 2), or its negative.
  double significand() { return (dice_() % 2 == 0 ? 1 : -1) * (1 + (dice_() >> 12) * 0x1p-52); }

private:
  const jit::Target target_ = jit::find_target("");
  std::mt19937_64 dice_;
  std::vector<double> a_, b_;
};

TEST_CASE_METHOD(Divisions, "Most quotients of doubles can be had from an estimate") {
  for (int i = 0; i < 20'000; ++i)
    add(std::ldexp(significand(), i % 800 - 400), std::ldexp(significand(), i % 601 - 300));
  for (int whole = 1; whole < 1000; ++whole)
    add(3.0 * whole, whole);
  check(1, 1);
}

TEST_CASE_METHOD(Divisions, "A quotient that is all but a tie is left to the divider") {
  // If M is odd and has 54 bits, and M * B - 1 is A * 2^54, then A / B misses a tie by 2^-107.
  __extension__ using Wide = unsigned __int128;
  constexpr std::uint64_t modulus = std::uint64_t{1} << 54;
  for (int i = 0; i < 5000; ++i) {
    const auto divisor = static_cast<std::uint64_t>(std::abs(significand()) * 0x1p52) | 1;
    std::uint64_t inverse = divisor;
    for (int step = 0; step < 5; ++step) // Each doubles the bits that are right.
      inverse *= 2 - divisor * inverse;
    const std::uint64_t tie = std::max(inverse % modulus, -inverse % modulus);
    const Wide dividend = (Wide{tie} * divisor + 1) / modulus;
    add(static_cast<double>(dividend), static_cast<double>(divisor));
  }
  check(0, 0);
}

TEST_CASE_METHOD(Divisions, "Quotients at the ends of the range are flushed or overflow") {
  for (const int top : {-1074, -1023, -1022, -1021, -990, -984, -982, -980, -1, 0, 1, 1022, 1023})
    for (const int bottom : {-1074, -1023, -1022, -60, -1, 0, 1, 40, 1020, 1021, 1022, 1023})
      for (int i = 0; i < 40; ++i)
        add(std::ldexp(i % 4 == 0 ? 1 : significand(), top),
            std::ldexp(i % 5 == 0 ? 1 : significand(), bottom));
  for (const double special : {0.0, -0.0, HUGE_VAL, -HUGE_VAL, double{NAN}})
    for (const double other : {0.0, 3.0, -0x1p-1022, HUGE_VAL}) {
      add(special, other);
      add(other, special);
    }
  check(0.1, 0.9);
}

const std::vector<float> awkward_floats{-HUGE_VALF,
                                        -2,
                                        -1e-40F,
                                        -0.0F,
                                        0,
                                        1e-40F,
                                        1,
                                        2,
                                        HUGE_VALF,
                                        NAN,
                                        std::numeric_limits<float>::signaling_NaN()};

/// A NaN loses, a denormal is a zero, and -0 is below +0.
core::Bits extremum(Op op, float a, float b) {
  a = core::flushed(a);
  b = core::flushed(b);
  const bool is_less = a < b || (a == b && std::signbit(a));
  return core::canonical(std::isnan(b) || (!std::isnan(a) && is_less == (op == Op::Min)) ? a : b);
}

TEST_CASE("Min and max may be one instruction") {
  std::vector<float> a, b;
  for (const float number : awkward_floats) {
    a.insert(a.end(), awkward_floats.size(), number);
    b.insert(b.end(), awkward_floats.begin(), awkward_floats.end());
  }
  const Op inner = GENERATE(Op::Min, Op::Max);
  const Op outer = GENERATE(Op::Min, Op::Max);
  jit::PathCounts counts;
  const std::vector<float> found = run_formula<float>(
      {.paths = &counts}, [&](Term x, Term y) { return apply(outer, apply(inner, x, y), -x); }, a,
      b);
  for (std::size_t i = 0; i < found.size(); ++i) {
    CAPTURE(a[i], b[i]);
    CHECK(core::to_bits(found[i]) ==
          extremum(outer, core::from_bits<float>(extremum(inner, a[i], b[i])), -a[i]));
  }
  CHECK((counts[Path::Extremum] > 0) == (jit::find_target("").vectors == jit::VectorSet::Avx512));
}

TEST_CASE("Min and max with a literal may be one comparison") {
  const Op op = GENERATE(Op::Min, Op::Max);
  const bool is_first = GENERATE(false, true);
  for (const float bound : awkward_floats) {
    const std::vector<float> found = run_formula<float>(
        {},
        [&](Term x, Term /*y*/) {
          const Term literal = x.builder->define(x.kind(), core::Literal{core::to_bits(bound)});
          return is_first ? apply(op, literal, x) : apply(op, x, literal);
        },
        awkward_floats, awkward_floats);
    for (std::size_t i = 0; i < found.size(); ++i) {
      CAPTURE(awkward_floats[i], bound);
      CHECK(core::to_bits(found[i]) == extremum(op, awkward_floats[i], bound));
    }
  }
}

} // namespace
} // namespace brooksim
