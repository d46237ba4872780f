#include "sim/chip/arithmetic.h"
#include "sim/ir/analysis/interior.h"
#include "sim/ir/analysis/plateaus.h"
#include "sim/ir/pipeline.h"
#include "sim/ir/primitives.h"
#include "sim/ir/walk.h"
#include "sim/lower/brook/lower.h"
#include "tests/support/catch.h"

#include <bit>

namespace brooksim::core {
namespace {

/// A launch on 100x50 positions. `a` is 100x50 too, and `flat` has 5,000 cells.
struct Example {
  Example(const std::string& statements, float constant)
      : constants{std::bit_cast<std::uint32_t>(constant)} {
    const Module module = compile_module(
        {"test.br",
         "kernel void k(float c, float a[][], float flat[], out float b<>) {"
         "  int2 p = instance().xy; float2 q = indexof(b).xy; int i; float k; b = 0.0f;" +
             statements + " }"},
        {});
    REQUIRE(!has_errors(module.diagnostics));
    kernel = run_passes(
        lower(*module.kernels[0], {}),
        {.expand_intrinsics = expand_intrinsics, .optimize = true, .split_variables = true});
  }

  LaunchFacts from(Point origin) const { return {{origin, extents[0]}, constants, extents}; }

  Kernel kernel;
  std::array<Bits, 1> constants;
  std::array<Extent, 3> extents{{{100, 50, 1}, {5000, 1, 1}, {100, 50, 1}}};
};

Interior interior_of(const std::string& statements, float constant = 0, Point origin = {}) {
  const Example example(statements, constant);
  std::vector<const Load*> loads;
  for_each_statement(example.kernel.body, [&](const Stmt& stmt) {
    if (const auto* load = std::get_if<Load>(&stmt.node))
      loads.push_back(load);
  });
  return find_interior(example.kernel, loads, example.from(origin));
}

TEST_CASE("The interior is the box in which no gather is clamped") {
  struct Case {
    std::string statements;
    float constant;
    std::array<std::uint32_t, 2> first, last;
  };
  const Case it = GENERATE(values<Case>({
      {"b = a[q];", 0, {0, 0}, {99, 49}},
      {"b = a[p.y][p.x - 1] + a[p.y][p.x + 2];", 0, {1, 0}, {97, 49}},
      {"b = a[q + float2(0.0f, c)];", -3, {0, 3}, {99, 49}},
      {"b = a[p.y][104 - p.x];", 0, {5, 0}, {99, 49}},
      {"b = a[p.y][95 - p.x];", 0, {0, 0}, {95, 49}},
      {"b = flat[100 * p.y + p.x - 1];", 0, {0, 1}, {99, 49}},
      {"b = flat[100 * p.y + p.x + 101];", 0, {0, 0}, {99, 47}},
      {"for (i = 0; i < 4; i++) b += a[p.y][p.x + i];", 0, {0, 0}, {96, 49}},
      {"for (i = 0; i <= 4; i++) b += a[p.y][p.x + i];", 0, {0, 0}, {95, 49}},
      {"for (i = 0; i < 7; i += 3) b += a[p.y][p.x + i];", 0, {0, 0}, {93, 49}},
      {"for (k = c; k > -3.0f; k -= 1.0f) b += a[q.y + k][q.x];", 1, {0, 2}, {99, 48}},
      {"for (k = 0.0f; k < c; k += 1.0f) b += a[q.y][k];", 100, {0, 0}, {99, 49}},
      {"for (i = 0; i < p.x; i++) b += a[p.y][i + 1];", 0, {0, 0}, {99, 49}},
      {"for (i = 0;; i++) { if (i >= 4) break; b += a[p.y][p.x + i]; }", 0, {0, 0}, {96, 49}},
      {"for (i = 0, k = 0.0f; i < 3; i++, k -= 2.0f) b += a[q.y][q.x + k];", 0, {4, 0}, {99, 49}},
      {"for (i = 0; i < 3; i++) for (k = 0.0f; k < 2.0f; k += 1.0f) b += a[q + k + (float)i];",
       0,
       {0, 0},
       {96, 46}},
  }));
  CAPTURE(it.statements);
  const Interior interior = interior_of(it.statements, it.constant);
  CHECK_FALSE(interior.loads.empty());
  CHECK(interior.positions == Box{{it.first[0], it.first[1], 0},
                                  {it.last[0] - it.first[0] + 1, it.last[1] - it.first[1] + 1, 1}});
}

TEST_CASE("The interior of a launch with an offset is in the same positions") {
  CHECK(interior_of("b = a[p.y - 4][p.x];", 0, {10, 2, 0}).positions ==
        Box{{10, 4, 0}, {90, 48, 1}});
}

TEST_CASE("A gather has no interior if it may round, or is mostly clamped") {
  const auto [statements, constant] = GENERATE(table<std::string, float>({
      {"b = a[q.y][q.x + c];", 0.5},
      {"b = a[q.y][q.x + c - c];", 0x1p24},
      {"b = a[q.y][q.x + c];", 26},
      {"b = a[q.y][c];", 100},
      {"b = a[q.y][c];", -1},
      {"for (k = 0.0f; k < c; k += 1.0f) b += a[q.y][k];", 101},
      {"for (k = 0.0f; k < 4.0f; k += c) b += a[q.y][k];", 0.5},
      {"for (k = 0.0f; k < 4.0f; k += c) b += a[q.y][k];", -1},
      {"for (i = 0; i < 4; i++) { b += a[p.y][i]; if (b > c) i -= 2; }", 0},
      {"for (i = 0; i != 4; i += 3) b += a[p.y][i];", 0},
      {"for (i = 0, k = 4.0f; (float)i < k; i++, k += c) b += a[p.y][i];", 1},
      {"i = 0; do b += a[p.y][97 + i]; while (i++ < 3);", 0},
  }));
  CAPTURE(statements, constant);
  const Interior interior = interior_of(statements, constant);
  CHECK(interior.loads.empty());
  CHECK(interior.positions == Box{{}, {100, 50, 1}});
}

TEST_CASE("A test of the position is settled on its larger side, if that is nearly all") {
  const auto [test, first, last, outcomes] =
      GENERATE(table<std::string, unsigned, unsigned, std::vector<Bits>>({
          {"p.x == 0", 1, 99, {0}},
          {"q.x != c", 0, 97, {1}},
          {"p.x + 3 < 100", 0, 96, {1}},
          {"p.x >= 0", 0, 99, {1}},
          {"(p.x < 2 ? 2 : p.x) > 97", 3, 96, {0, 0}},
          {"p.x < 50", 0, 99, {}},
          {"p.x == p.y", 0, 99, {}},
          {"q.x * 0.5f < 1.0f", 0, 99, {}},
      }));
  CAPTURE(test);
  const Example example("b = " + test + " ? 1.0f : 2.0f;", 98);
  std::vector<const Let*> tests;
  for (const Stmt& stmt : example.kernel.body)
    if (const auto* let = std::get_if<Let>(&stmt.node))
      if (example.kernel.kind(let->result) == Kind::Bool)
        tests.push_back(let);
  const SettledTests settled = settle_tests(example.kernel, tests, example.from({}));
  CHECK(settled.positions == Box{{first, 0, 0}, {last - first + 1, 50, 1}});
  CHECK(std::ranges::equal(settled.outcomes, outcomes, {}, &Assumption::bits));
}

TEST_CASE("A wrap is settled on its plateau, if that is nearly all") {
  // An outcome is what the remainder adds to its dividend, or else the quotient.
  const auto [wrap, first, last, outcomes] =
      GENERATE(table<std::string, unsigned, unsigned, std::vector<Bits>>({
          {"(uint)(p.x + 2) % 100u", 0, 97, {0}},
          {"(uint)(p.x + 99) % 100u", 1, 99, {UINT32_MAX - 99}},
          {"(uint)(p.x + 297) / 100u", 3, 99, {3}},
          {"(p.x - 1) & 127", 1, 99, {0}},
          {"floor((q.x + 99.0f) / c)", 0, 96, {to_bits(1.0F)}},
          {"floor(q.x / 128.0f)", 1, 99, {0}}, // Nothing says that a zero is not negative.
          {"(uint)p.x % 50u", 0, 99, {}},
          {"p.x & 126", 0, 99, {}},
          {"(uint)(p.x * p.y) % 10000u", 0, 99, {}},
      }));
  CAPTURE(wrap);
  const Example example("b = (float)(" + wrap + ");", 98);
  std::vector<const Let*> tests;
  for (const Stmt& stmt : example.kernel.body)
    if (const auto* apply = definition_in<Apply>(stmt); apply && may_have_plateau(apply->op))
      tests.push_back(&std::get<Let>(stmt.node));
  const SettledTests settled = settle_tests(example.kernel, tests, example.from({}));
  CHECK(settled.positions == Box{{first, 0, 0}, {last - first + 1, 50, 1}});
  CHECK(std::ranges::equal(settled.outcomes, outcomes, {}, &Assumption::bits));
}

TEST_CASE("The reach of an interior is how far a loop takes one instance") {
  CHECK(interior_of("b = a[q];").reach == 0);
  CHECK(interior_of("for (i = 0; i < 50; i++) b += a[i][p.x];").reach == 49 * 100 * sizeof(float));
}

} // namespace
} // namespace brooksim::core
