// Kernels aimed at the fast engine's shortcuts, each just inside or just outside what allows one.
// Under every choice that the engine can make, they must give the reference engine's bits.
// tests/random covers the language at large.

#include "grammar/module.h"
#include "interp/kernel/reference_engine.h"
#include "sim/jit/collisions.h"
#include "sim/jit/flatten_components.h"
#include "sim/jit/jit_engine.h"
#include "sim/jit/split_variables.h"
#include "sim/jit/target.h"
#include "sim/model/lower.h"
#include "sim/runtime/runtime.h"

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include <bit>
#include <deque>
#include <random>

namespace brooksim {
namespace {

using Words = std::vector<std::uint32_t>;

Module module_of(const std::string& text) {
  Module module = compile_module({"test.br", text}, {});
  for (const Diagnostic& diagnostic : module.diagnostics)
    if (diagnostic.severity == Severity::Error)
      FAIL(diagnostic.message);
  return module;
}

/// One call. All streams have one shape, but for the result of a reduction.
struct Trial {
  Shape shape;
  std::vector<float> constants;
  Shape reduced{1};
};

/// Calls the last kernel on streams of floats in [0, 100), and returns what they then hold.
Words results_on(Engine& engine, const Module& module, const std::vector<Trial>& trials) {
  Runtime runtime(engine, {});
  const typed::Kernel& kernel = *module.kernels.back();
  LoadedKernel& loaded = runtime.load(kernel);
  std::mt19937 dice;
  Words results;
  for (const Trial& trial : trials) {
    std::deque<Stream> streams;
    std::vector<Argument> arguments;
    const float* constant = trial.constants.data();
    for (const auto& parameter : kernel.parameters) {
      if (parameter->role == typed::Role::Value) {
        arguments.emplace_back(ConstantArgument{constant++});
        continue;
      }
      const Shape& shape = parameter->role == typed::Role::Reduce ? trial.reduced : trial.shape;
      const Stream& stream =
          streams.emplace_back(runtime.create({element_of(parameter->type), shape}));
      std::vector<float> numbers(stream.size_in_bytes() / 4);
      for (float& number : numbers)
        number = static_cast<float>(dice() % 10'000) / 100;
      stream.read(numbers.data());
      arguments.emplace_back(&stream);
    }
    runtime.call(loaded, {.arguments = arguments});
    for (const Stream& stream : streams) {
      REQUIRE(stream.take_error() == ErrorCode::None);
      const std::size_t start = results.size();
      results.resize(start + stream.size_in_bytes() / 4);
      stream.write(&results[start]);
    }
  }
  return results;
}

std::vector<JitOptions> engine_choices() {
  std::vector<JitOptions> choices{{.threads = 2}, {.threads = 3, .always_large = true}};
  const jit::VectorSet widest = jit::find_target("").vectors;
  if (widest == jit::VectorSet::Avx512)
    choices.push_back({.threads = 1, .cpu = "x86-64-v3", .vectors = 2, .always_large = true});
  if (widest != jit::VectorSet::Neon)
    choices.push_back({.threads = 2, .cpu = "x86-64", .vectors = 1, .always_large = true});
  return choices;
}

void check_agreement(const std::string& text, const std::vector<Trial>& trials) {
  INFO(text);
  const Module module = module_of(text);
  const Words expected = results_on(*make_reference_engine(), module, trials);
  for (JitOptions options : engine_choices()) {
    options.disk_cache = false;
    const Words found = results_on(*make_jit_engine(options), module, trials);
    const auto first_difference = std::ranges::mismatch(found, expected).in1 - found.begin();
    CAPTURE(options.cpu, options.threads, options.always_large);
    CHECK(first_difference == std::ssize(expected));
  }
}

TEST_CASE("Float indices in loops need not be whole, exact or in range") {
  std::vector<Trial> trials;
  for (const float start : {0.0F, -3.0F, 0.5F, -0.5F, 16777212.0F, 65536.0F, 3e9F, NAN})
    for (const float step : {1.0F, 0.25F, -2.0F})
      trials.push_back({{200, 12}, {start, step, 9}});
  const std::string index = GENERATE("p + float2(k - start, 0.0f)", "float2(p.x + k - start, k)",
                                     "float2(k * k, k - start)", "float2(2.0f * p.x - k, -k)");
  check_agreement(
      R"(kernel void k(float start, float step, float trips, float2 a[][], out float2 b<>) {
      float2 p = indexof(b).xy;
      float k = start;
      b = float2(0.0f, 0.0f);
      for (int i = 0; i < (int)trips; i++, k += step)
        b += a[)" +
          index + "]; }",
      trials);
}

TEST_CASE("Loops whose trips can be counted may be unrolled") {
  const std::string loops =
      GENERATE("for (j = -1.0f; j <= 1.0f; j += 1.0f) for (i = 0.0f; i < 4.0f; i += 1.0f) TAP;",
               "for (j = 0.0f; j < 3.0f; j += 1.0f) for (i = 0.0f; i < j; i += 0.5f) TAP;",
               "do { if (b > 90.0f) break; if (i == 2.0f) continue; TAP; } while (++i < 6.0f);",
               "while (i < 4.0f) { TAP; if (b < 60.0f) j += 1.0f; else i += 1.0f; i += 0.5f; }");
  check_agreement(
      "#define TAP b += a[indexof(b).xy + float2(i, j)]\n"
      "kernel void k(float a[][], out float b<>) { float i = 0.0f, j = 0.0f; b = 0.0f; " +
          loops + " b += i; }",
      {{{200, 6}, {}}});
}

TEST_CASE("Rows that share their gathers may be stacked") {
  const std::string test = GENERATE("k < n", "k < n + p.x", "k < n + p.y");
  check_agreement(R"(kernel void k(float n, float a[][], float b[][], float c<>, out float d<>) {
      float2 p = indexof(d).xy;
      d = c;
      for (float k = 0.0f; )" +
                      test + "; k += 1.0f) d += a[p.y][k] * b[k][p.x]; }",
                  {{{70, 8}, {8}}, {{130, 6}, {9}}, {{17, 5}, {3}}});
}

TEST_CASE("Components that are computed alike and apart may be flattened") {
  const auto [type, statements, is_flat] = GENERATE(table<std::string, std::string, bool>({
      {"float4", "c = n * a + b; d = a;", true},
      {"float3", "c = sqrt(a) / b + sin(a * n); d = min(c, b);", true},
      {"double2", "c = a * b; d = a;", true},
      {"uchar4", "c = a + b; d = a ^ b;", true},
      {"float2", "c = a; d = float2(n, n);", true},
      {"float2", "c = a; d = float2(n, m);", false},
      {"float2", "c = a * float2(2.0f, 3.0f); d = b;", false},
      {"float2", "c = float2(a.x - b.x, b.y - a.y); d = b;", false},
      {"float2", "c = float2(a.x - b.x, a.y + b.y); d = b;", false},
      {"float2", "c = a; d = b.yx;", false},
      {"float4", "c = a.xxxx * b; d = b;", false},
      {"float4", "c = a.xyzz; d = b;", false},
      {"float4", "c = a + indexof(c).xxxx; d = b;", false},
      {"float4", "c = a; d = b; if (a.x > 50.0f) c = b;", false},
  }));
  const std::string text = fmt::format(
      "kernel void k(float n, float m, {0} a<>, {0} b<>, out {0} c<>, out {0} d<>) {{ {1} }}", type,
      statements);
  check_agreement(text, {{{1}, {3, 5}}, {{37, 5}, {3, 5}}, {{256, 6}, {0.5, 0}}});
  const core::Kernel kernel = simplify(lower(*module_of(text).kernels[0], {}));
  CAPTURE(text);
  CHECK(jit::flatten_components(kernel).has_value() == is_flat);
}

TEST_CASE("Two shifts may be a rotation") {
  const std::string shifts =
      GENERATE("x << 7u | x >> 25u", "x >> 1u | x << 31u", "x << 0u | x >> 32u",
               "x << 39u | x >> 57u", "u << 7u | u >> 25u", "x << 7u | x >> 24u",
               "x << 7u | u >> 25u", "x << 7u | (uint)((int)x >> 25)", "x << u | x >> 25u");
  check_agreement("kernel void k(float n, float a<>, out uint b<>) {"
                  "  uint x = (uint)a * 2654435761u, u = (uint)n * 2654435761u; b = " +
                      shifts + "; }",
                  {{{70, 3}, {3}}});
}

TEST_CASE("A long kernel's literals and rotations are hidden from LLVM") {
  std::string rounds;
  for (std::uint32_t round = 0; round < 4200; ++round)
    rounds += fmt::format("x = (x << {}u | x >> {}u) + {}u;\n", round % 32, 32 - round % 32,
                          round * 2654435761U);
  check_agreement("kernel void k(float a<>, out uint b<>) { uint x = (uint)a; " + rounds +
                      "b = x; }",
                  {{{20}, {}}});
}

TEST_CASE("The later instance wins a scatter") {
  const std::string stores =
      GENERATE("b[p.x][p.y] = a;", "b[p.y][p.x + (int)shift] = a;",
               "b[(int)a % 3][(int)(a * 7.0f) % 50] = a;",
               "for (int i = 0; i < 40; i++) b[p.y][p.x + i] = a + (float)i;",
               "b[p.y][p.x] = a + b[p.y][p.x - 1];");
  check_agreement(
      "kernel void k(float shift, float a<>, out float b[][]) { int2 p = instance().xy; " + stores +
          " }",
      {{{128, 128}, {0}}, {{128, 20}, {5}}, {{100, 131}, {-1}}});
}

TEST_CASE("A transpose may hold its stores back") {
  const std::string type = GENERATE("float2", "float3");
  const std::string stores =
      GENERATE("if (a.x > 30.0f) b[p.x][p.y] = a;", "b[p.x][p.y] = a; b[p.x][p.y].y = a.x;",
               "b[p.x][2 * p.y] = a; b[p.x][2 * p.y + 1] = -a;");
  check_agreement("kernel void k(" + type + " a<>, out " + type +
                      " b[][]) { int2 p = instance().xy; " + stores + " }",
                  {{{300, 300}, {}}, {{70, 131}, {}}});
}

TEST_CASE("Wavefronts meet at barriers") {
  const std::string size = GENERATE("64", "160", "256");
  check_agreement("Attribute[GroupSize(" + size + R"(, 1, 1)]
    kernel void k(float4 a<>, out float4 b[][]) {
      shared float4 s[256];
      int own = instanceInGroup().x;
      float4 total = a;
      for (int distance = 1; distance < 200; distance *= 3) {
        s[own] = total;
        syncGroup();
        if (own >= distance)
          total += s[own - distance];
        syncGroup();
      }
      b[instance().y][instance().x] = total + s[255 - own];
    })",
                  {{{256, 5}, {}}, {{75, 9}, {}}});
}

TEST_CASE("Fused passes of a reduction keep the hardware's order") {
  const std::string type = GENERATE("float", "float3");
  check_agreement("reduce void k(" + type + " a<>, reduce " + type + " r<>) { r = r * 0.75f - a; }",
                  {{{256, 256}, {}}, {{8 * 3 * 37}, {}}, {{60, 18}, {}, {5, 3}}, {{4, 6, 4}, {}}});
}

/// Of a launch on 100x50 positions that scatters to as many cells.
bool may_collide(const std::string& statements, float constant = 0) {
  const Module module = module_of("kernel void k(float c, float a<>, out float b[][]) { "
                                  "int2 p = instance().xy; " +
                                  statements + " }");
  const core::Kernel kernel = jit::split_variables(simplify(lower(*module.kernels[0], {})));
  Buffer buffer({}, {100, 50, 1});
  const std::array buffers{&buffer, &buffer};
  const std::array<core::Bits, 1> constants{std::bit_cast<std::uint32_t>(constant)};
  return jit::prove_scatter(kernel, {.buffers = buffers, .constants = constants},
                            {{}, buffer.extent})
      .may_collide;
}

TEST_CASE("Scatters that cannot collide are proved so") {
  CHECK_FALSE(may_collide("b[p.y][p.x] = a;"));
  CHECK_FALSE(may_collide("b[49 - p.y][99 - p.x] += a;"));
  CHECK_FALSE(may_collide("b[(float)p.y * c][p.x] = a;", 1));
  CHECK_FALSE(may_collide("b[2 * p.y][p.x] = a; b[2 * p.y + 1][p.x] = a;"));

  CHECK(may_collide("b[(float)p.y * c][p.x] = a;", 0));
  CHECK(may_collide("b[(float)p.y * c][p.x] = a;", 0.5));
  CHECK(may_collide("b[(float)p.y + c - c][p.x] = a;", 0x1p24));
  CHECK(may_collide("b[2 * p.y][p.x] = a; b[2 * p.y + 2][p.x] = a;"));
  CHECK(may_collide("b[p.y][p.x] = b[p.y][p.x + 1];"));
  CHECK(may_collide("b[p.y][(int)a] = a;"));
  CHECK(may_collide("for (int i = 0; i < 2; i++) b[p.y + i][p.x] = a;"));
}

} // namespace
} // namespace brooksim
