// Kernels aimed at the fast engine's shortcuts, each just inside or just outside what allows one.
// Under every choice that the engine can make, they must give the reference engine's bits, and the
// shortcut must be taken by just those inside.
// tests/random covers the language at large.

#include "grammar/brook/module.h"
#include "interp/kernel/reference_engine.h"
#include "sim/device/device.h"
#include "sim/jit/jit_engine.h"
#include "sim/jit/target.h"
#include "sim/lower/brook/lower.h"
#include "sim/runtime/runtime.h"
#include "tests/support/catch.h"

#include <fmt/format.h>

#include <bit>
#include <deque>
#include <random>
#include <set>

namespace brooksim {
namespace {

using jit::Path;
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
  Device device(engine);
  Runtime runtime(device, {});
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

void check_bits(const Words& found, const Words& expected) {
  const auto first_difference = std::ranges::mismatch(found, expected).in1 - found.begin();
  CHECK(first_difference == std::ssize(expected));
}

/// Returns the paths that are taken when launches count as large.
std::set<Path> check_agreement(const std::string& text, const std::vector<Trial>& trials) {
  INFO(text);
  const Module module = module_of(text);
  const Words expected = results_on(*make_reference_engine(), module, trials);
  for (JitOptions options : engine_choices()) {
    options.disk_cache = false;
    CAPTURE(options.cpu, options.threads, options.always_large);
    check_bits(results_on(*make_jit_engine(options), module, trials), expected);
  }

  jit::PathCounts counts;
  const JitOptions counting{.threads = 2,
                            .disk_cache = false,
                            .always_large = true,
                            .always_refines = true,
                            .paths = &counts};
  check_bits(results_on(*make_jit_engine(counting), module, trials), expected);
  std::set<Path> taken;
  for (const Path path : jit::all_paths())
    if (counts[path] > 0)
      taken.insert(path);
  return taken;
}

TEST_CASE("Float indices in loops need not be whole, exact or in range") {
  std::vector<Trial> trials;
  for (const float start : {0.0F, -3.0F, 0.5F, -0.5F, 16777212.0F, 65536.0F, 3e9F, NAN})
    for (const float step : {1.0F, 0.25F, -2.0F})
      trials.push_back({{200, 12}, {start, step, 9}});
  const std::string index = GENERATE("p + float2(k - start, 0.0f)", "float2(p.x + k - start, k)",
                                     "float2(k * k, k - start)", "float2(2.0f * p.x - k, -k)");
  CAPTURE(index);
  const auto taken = check_agreement(
      R"(kernel void k(float start, float step, float trips, float2 a[][], out float2 b<>) {
      float2 p = indexof(b).xy;
      float k = start;
      b = float2(0.0f, 0.0f);
      for (int i = 0; i < (int)trips; i++, k += step)
        b += a[)" +
          index + "]; }",
      trials);
  CHECK(taken.contains(Path::SpeculativeLoad));
  CHECK(taken.contains(Path::SpeculationFailed));
}

TEST_CASE("Gathers need no clamps in the interior of a launch") {
  const auto [statements, has_edge] = GENERATE(table<std::string, bool>({
      {"b = a[p];", false},
      {"b = a[p - float2(shift, 0.0f)] + a[p + float2(2.0f, shift)];", true},
      {"for (k = 0.0f; k < 12.0f; k += 1.0f) b += a[k][p.x] * a[p.y][k * k];", false},
      {"for (k = 70.0f; k > 0.0f; k -= 1.0f) b += a[p.y][p.x + k - 70.0f + shift];", true},
      {"for (k = 0.0f; k < p.x; k += 1.0f) if (b < 900.0f) b += a[p.y][k];", false},
  }));
  // The last shifts leave no interior, and then the kernel has met too many sets of loads.
  std::vector<Trial> trials;
  for (const float shift : {1.0F, 0.0F, -2.0F, 0.5F, 200.0F, -0x1p24F, NAN})
    trials.push_back({{333, 12}, {shift}});
  const auto taken = check_agreement("kernel void k(float shift, float a[][], out float b<>) {"
                                     "  float2 p = indexof(b).xy; float k; b = 0.0f; " +
                                         statements + " }",
                                     trials);
  CHECK(taken.contains(Path::InteriorLoad));
  CHECK(taken.contains(Path::EdgeGang) == has_edge);
}

TEST_CASE("A kernel's own tests for its edges may be left out between them") {
  const auto [statements, is_settled] = GENERATE(table<std::string, bool>({
      {"b = a[p.y][p.x == 0.0f ? last : p.x - 1.0f] + a[p.y != last ? p.y + 1.0f : 0.0f][p.x];",
       true},
      {"b = a[p.y][clamp(p.x + 2.0f, 3.0f, last)] + a[max(p.y - 1.0f, 0.0f)][p.x];", true},
      {"b = a[p]; if (p.x > 0.0f && p.x < last && p.y >= 1.0f) b -= a[p - float2(1.0f, 1.0f)];",
       true},
      {"for (k = -2.0f; k < 12.0f; k += 1.0f) if (p.x + k >= 0.0f) b += a[p.y][p.x + k];", true},
      {"for (k = 0.0f; k < 200.0f; k += 1.0f) b += a[k][p.x]; if (p.x == 0.0f) b = 1.0f;", false},
      {"for (k = 0.0f; k < 200.0f; k += 1.0f) b += a[k][p.x == 0.0f ? last : p.x - 1.0f];", true},
      {"b = a[p.y][p.x < 150.0f ? p.x : last - p.x];", false},
      {"b = a[p.y][p.x == p.y ? 0.0f : p.x];", false},
      {"b = a[p.y][a[p] < 1.0f ? 0.0f : p.x];", false},
  }));
  std::vector<Trial> trials;
  for (const float last : {332.0F, 330.0F, 39.0F, 0.0F, 331.5F, -4.0F, NAN})
    trials.push_back({{333, 40}, {last}});
  const auto taken = check_agreement("kernel void k(float last, float a[][], out float b<>) {"
                                     "  float2 p = indexof(b).xy; float k; b = 0.0f; " +
                                         statements + " }",
                                     trials);
  CHECK(taken.contains(Path::TestsSettled) == is_settled);
}

TEST_CASE("An index that wraps around is a plain sum between the edges") {
  const auto [index, is_settled] = GENERATE(table<std::string, bool>({
      {"(x + 1) % n", true},
      {"(x - 1 + n) % n", true},
      {"(x - 2) & (n - 1)", true},
      {"x + 3 - (x + 3) / n * n", true},
      {"fmod(p.x + width - 1.0f, width)", true},
      {"p.x + 1.0f - width * floor((p.x + 1.0f) / width)", true},
      {"fmod(-p.x, width) + width", true},
      {"fmod(-(0.0f - p.x), width)", true}, // The first is -0.
      {"x % 100", false},
      {"x & 510", false},
      {"fmod(p.x, 100.0f)", false},
  }));
  // The reciprocal of 454 is rounded down, so fmod(454, 454) is 454 on the chip.
  for (const float width : {512.0F, 454.0F, 510.5F, 0.0F, -512.0F, NAN}) {
    CAPTURE(width);
    const auto taken = check_agreement(
        fmt::format("kernel void k(float width, float a[][], out float b<>) {{"
                    "  float2 p = indexof(b).xy; int x = instance().x, n = (int)width;"
                    "  b = a[p.y][{0}] - a[0][{0}] + 1.0f / (float)({0}); }}",
                    index),
        {{{width == 454 ? 454U : 512U, 3}, {width}}});
    if (width == 512)
      CHECK(taken.contains(Path::EdgeGang) == is_settled);
  }
}

TEST_CASE("A wrap before a loop's test also sees the counter that fails the test") {
  const std::string wrap =
      GENERATE("i & 511", "(int)fmod((float)i, 512.0f)", "(int)fmod(k, 512.0f)");
  const auto taken = check_agreement(R"(kernel void k(float a[][], out float b<>) {
      int x = instance().x, i = x, r;
      float k = (float)x;
      while (1) { r = )" + wrap + "; if (i >= x + 1) break; i++; k += 1.0f; } b = a[0][r]; }",
                                     {{{512, 4}, {}}});
  CHECK(taken.contains(Path::TestsSettled));
}

TEST_CASE("A loop that ranges far may prefetch") {
  const auto [step, is_far] = GENERATE(table<float, bool>({{70'000, true}, {100, false}}));
  const auto taken = check_agreement(R"(kernel void k(float step, float4 a[], out float b<>) {
      int i = instance().x / 1024;
      b = (float)i;
      for (float k = 0.0f; k < 2.0f; k += 1.0f)
        b += a[indexof(b).x + k * step].x + a[(int)b].y; })",
                                     {{{300'000}, {step}}});
  CHECK(taken.contains(Path::Prefetch) == is_far);
}

TEST_CASE("A walk down a tall column may prefetch") {
  const auto [rows, is_far] = GENERATE(table<float, bool>({{600, true}, {30, false}}));
  const auto taken = check_agreement(R"(kernel void k(float rows, float4 a[][], out float b<>) {
      b = 0.0f;
      for (float k = 0.0f; k < rows; k += 10.0f)
        b += a[k][indexof(b).x].w; })",
                                     {{{128, 600}, {rows}}});
  CHECK(taken.contains(Path::Prefetch) == is_far);
}

TEST_CASE("Gangs need no mask if they all fit the rows") {
  const auto [width, fits] = GENERATE(table<unsigned, bool>({{192, true}, {190, false}}));
  const auto taken = check_agreement(R"(kernel void k(float c<>, float a[][], out float b<>) {
      b = c;
      if (b < 70.0f) b += a[indexof(b).y][b]; })",
                                     {{{width, 5}, {}}});
  CHECK(taken.contains(Path::WholeGangs) == fits);
}

TEST_CASE("A gather with no pattern may be a load for each lane") {
  const auto [type, is_unrolled] = GENERATE(table<std::string, bool>({{"float2", true},
                                                                      {"float3", true},
                                                                      {"int4", true},
                                                                      {"double", true},
                                                                      {"double2", true},
                                                                      {"short4", false}}));
  CAPTURE(type);
  const auto taken = check_agreement(
      fmt::format("kernel void k(float2 c<>, {0} a[][], out {0} b<>, out float d<>) "
                  "{{ b = a[c - 3.0f]; d = c.x; }}",
                  type),
      {{{90, 70}, {}}});
  CHECK(taken.contains(Path::UnrolledGather) == is_unrolled);
  CHECK(taken.contains(Path::LoadByLanes) == !is_unrolled);
}

TEST_CASE("Loops whose trips can be counted may be unrolled") {
  const auto [loops, is_counted] = GENERATE(table<std::string, bool>({
      {"for (j = -1.0f; j <= 1.0f; j += 1.0f) for (i = 0.0f; i < 4.0f; i += 1.0f) TAP;", true},
      {"for (j = 0.0f; j < 3.0f; j += 1.0f) for (i = 0.0f; i < j; i += 0.5f) TAP;", false},
      {"do { if (b > 90.0f) break; if (i == 2.0f) continue; TAP; } while (++i < 6.0f);", true},
      {"while (i < 4.0f) { TAP; if (b < 60.0f) j += 1.0f; else i += 1.0f; i += 0.5f; }", false},
  }));
  CAPTURE(loops);
  const auto taken = check_agreement(
      "#define TAP b += a[indexof(b).xy + float2(i, j)]\n"
      "kernel void k(float a[][], out float b<>) { float i = 0.0f, j = 0.0f; b = 0.0f; " +
          loops + " b += i; }",
      {{{200, 6}, {}}});
  CHECK(taken.contains(Path::Unrolled) == is_counted);
}

TEST_CASE("A loop that reads only a table is not unrolled") {
  const auto taken = check_agreement(R"(kernel void k(float c<>, float a[], out float b<>) {
      b = 0.0f;
      for (int i = 0; i < 5; i++) b = b * c + a[i]; })",
                                     {{{200}, {}}});
  CHECK_FALSE(taken.contains(Path::Unrolled));
}

TEST_CASE("A constant that bounds a short loop may become a literal") {
  const auto [bound, is_short] = GENERATE(table<float, bool>({{3, true}, {0, true}, {20, false}}));
  CAPTURE(bound);
  const auto taken = check_agreement(R"(kernel void k(float n, float a[][], out float b<>) {
      int2 p = instance().xy;
      b = 0.0f;
      for (int i = 0; i < (int)n; i++)
        b += a[p.y][2 * p.x + i]; })",
                                     {{{200, 3}, {bound}}});
  CHECK(taken.contains(Path::ShapeAssumed) == is_short);
  CHECK(taken.contains(Path::Unrolled) == is_short);
}

TEST_CASE("A constant that divides may become a literal") {
  // The signs and the quotient are settled in some launches only. The last find no variant left.
  std::vector<Trial> trials;
  for (const auto& [width, start] :
       {std::pair{1000.0F, 0.0F}, {1000, -5}, {1000, 900}, {-7, 0}, {0, 0}, {1, -3e9}, {64, 0}})
    trials.push_back({{130, 2}, {width, start}});
  const auto [divisor, is_constant] =
      GENERATE(table<std::string, bool>({{"(int)width", true}, {"((int)width + p.y)", false}}));
  CAPTURE(divisor);
  const auto taken =
      check_agreement(fmt::format("kernel void k(float width, float start, out int2 b<>) {{"
                                  "  int2 p = instance().xy; int i = p.y * 130 + p.x + (int)start;"
                                  "  b = int2(i / {0}, i % {0}); }}",
                                  divisor),
                      trials);
  CHECK(taken.contains(Path::ShapeAssumed) == is_constant);
}

TEST_CASE("A gather's cells may turn out to be consecutive") {
  const auto [index, is_consecutive] = GENERATE(table<std::string, bool>(
      {{"i", true}, {"i + 37", true}, {"i ^ 1", false}, {"(i & 7) == 7 ? 0 : i", false}}));
  CAPTURE(index);
  const auto taken = check_agreement(R"(kernel void k(float width, float3 a[][], out float3 b<>) {
      int w = (int)width, i = instance().y * w + instance().x;
      i = )" + index + "; b = a[i / w][i % w]; }",
                                     {{{100, 5}, {100}}});
  CHECK(taken.contains(Path::ConsecutiveLoad) == is_consecutive);
}

TEST_CASE("An index may be masked and still run through each vector") {
  const auto [index, runs] = GENERATE(table<std::string, bool>({
      {"x ^ m", true},
      {"(x & ~m) + m", true},
      {"(m | (x + (int)shift)) - 40", true},
      {"x & (m - 1)", true},
      {"(x - (int)shift) & 127 ^ 64", true},
      {"(x + 1) ^ m", false},
      {"x ^ 1", false},
      {"m - (x ^ 64)", false},
      {"2 * x ^ m", false},
  }));
  const std::string type = GENERATE("float", "float2");
  CAPTURE(index, type);
  std::vector<Trial> trials;
  for (const float mask : {64.0F, 32.0F, 4.0F, 1.0F, 256.0F, -16.0F})
    for (const float shift : {0.0F, 3.0F, -16.0F})
      trials.push_back({{300, 2}, {mask, shift}});
  const auto taken = check_agreement(
      fmt::format("kernel void k(float mask, float shift, {0} a[][], out {0} b<>) {{"
                  "  int x = instance().x, m = (int)mask; b = a[instance().y][{1}]; }}",
                  type, index),
      trials);
  CHECK(taken.contains(Path::MaskedIndex) == runs);
}

TEST_CASE("Two gathers side by side may share their loads") {
  const auto [step, is_paired] = GENERATE(table<std::string, bool>(
      {{"1.0f, 0.0f", true}, {"2.0f, 0.0f", false}, {"1.0f, 1.0f", false}}));
  // Past the right edge, both are clamped. Past 2^24, adding one changes nothing.
  const auto taken =
      check_agreement(R"(kernel void k(float scale, float2 c<>, float a[][], out float b<>) {
      float2 at = floor(c * scale) - 2.0f; b = a[at] - 3.0f * a[at + float2()" +
                          step + ")]; }",
                      {{{90, 70}, {1}}, {{90, 70}, {0.04F}}, {{90, 70}, {1e6F}}});
  CHECK(taken.contains(Path::PairedLoad) == is_paired);
}

TEST_CASE("Two gathers that seem to be side by side may lie in different rows") {
  // Truncating or rounding before the sum gives another row than doing so after it.
  const std::string rows = GENERATE("int y0 = (int)(y + 1.0f), y1 = (int)y + 1;",
                                    "float y0 = y + 1.0f, y1 = floor(y) + 1.0f;");
  const auto taken =
      check_agreement("kernel void k(float y, float c<>, float a[][], out float b<>) {" + rows +
                          "int x = (int)c; b = a[y0][x] - 3.0f * a[y1][x + 1]; }",
                      {{{90, 4}, {-0.5F}}, {{90, 4}, {-1e-8F}}, {{90, 4}, {1}}});
  CHECK(taken.contains(Path::PairedLoad));
}

TEST_CASE("Elements smaller than a word are cut from one") {
  const std::string type = GENERATE("char", "unsigned char", "uchar2", "char4", "short", "ushort2");
  const auto taken = check_agreement(fmt::format("kernel void k(float scale, float c<>, {0} a[], "
                                                 "out {0} b<>) {{ b = a[(int)(c * scale)]; }}",
                                                 type),
                                     {{{24}, {0.3F}}, {{256}, {2.6F}}, {{1000}, {10}}});
  const bool by_instruction = jit::find_target("").has_fast_gather;
  CHECK(taken.contains(by_instruction ? Path::HardwareGather : Path::UnrolledGather));
  CHECK_FALSE(taken.contains(Path::LoadByLanes));
}

TEST_CASE("A loop with many variables and many ways out keeps the variables in memory") {
  const unsigned count = GENERATE(8U, 50U);
  std::string before, body, after;
  for (unsigned i = 0; i < count; ++i) {
    before += fmt::format("float v{0} = a + {0}.0f;\n", i);
    body += fmt::format("v{0} += v{1}; if (v{0} > 900.0f) break;\n", i, (i + 1) % count);
    after += fmt::format("b += v{};\n", i);
  }
  const auto taken =
      check_agreement(fmt::format("kernel void k(float a<>, out float b<>) {{ {} for (int i = 0; i "
                                  "< 5; i++) {{ {} }} b = 0.0f; {} }}",
                                  before, body, after),
                      {{{70}, {}}});
  CHECK(taken.contains(Path::VariableInMemory) == (count == 50));
}

TEST_CASE("Rows that share their gathers may be unrolled and jammed") {
  const std::string test = GENERATE("k < n", "k < n + p.x", "k < n + p.y");
  CAPTURE(test);
  const auto taken = check_agreement(
      R"(kernel void k(float n, float a[][], float b[][], float c<>, out float d<>) {
      float2 p = indexof(d).xy;
      d = c;
      for (float k = 0.0f; )" +
          test + "; k += 1.0f) d += a[p.y][k] * b[k][p.x]; }",
      {{{70, 8}, {8}}, {{130, 6}, {9}}, {{17, 5}, {3}}});
  CHECK(taken.contains(Path::Jammed) == (test != "k < n + p.y"));
}

TEST_CASE("The rows of a filter may be unrolled and jammed") {
  const auto [reach, is_jammed] = GENERATE(table<std::string, bool>({{"1", true}, {"0", false}}));
  const auto taken = check_agreement(R"(kernel void k(float a[][], out float b<>) {
      b = 0.0f;
      for (int j = -1; j <= )" + reach + R"(; j++)
        for (int i = -1; i <= 1; i++)
          b = 0.5f * b + a[indexof(b).xy + float2(i, j)]; })",
                                     {{{200, 48}, {}}, {{130, 6}, {}}, {{17, 5}, {}}});
  CHECK(taken.contains(Path::Jammed) == is_jammed);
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
  CAPTURE(text);
  const auto taken =
      check_agreement(text, {{{1}, {3, 5}}, {{37, 5}, {3, 5}}, {{256, 6}, {0.5, 0}}});
  CHECK(taken.contains(Path::Flattened) == is_flat);
}

TEST_CASE("The elements of a symmetric kernel may stay packed") {
  const auto [type, statements, is_packed] = GENERATE(table<std::string, std::string, bool>({
      {"float4", "d = n * (a[p - 1.0f] + a[p + 1.0f]) - c;", true},
      {"float3", "d = a[p.y][99.0f - p.x] / a[s][s];", true},
      {"double2", "d = a[p] * a[0][p.x] + c;", true},
      {"int2", "d = n > 4.0f ? a[p] : c;", true},
      {"float4", "for (k = 0.0f; k < n; k += 1.0f) d += a[p.y][k].y * a[k][p.x];", true},
      {"float2", "for (k = 0.0f; k < n; k += 1.0f) { e = d; d = c + a[k][p.x]; c2 = e; } d += c2;",
       true},
      {"float4", "for (k = 0.0f; k < n; k += 1.0f) d += a[p.y][k] * a[k][p.x];", false},
      {"float2", "for (k = 0.0f; k < n; k += 1.0f) d = d.yx + a[k][p.x];", false},
      {"float2", "for (k = 0.0f; k < n; k += 1.0f) { d += e * c; e = c2; c2.x += 1.0f; }", false},
      {"float2", "for (k = 0.0f; k < s; k += 1.0f) d += a[k][p.x];", false},
      {"float2", "d = c; if (n > 4.0f) d.x = a[p].x; else d.y = a[p].y;", false},
      {"float4", "d = a[p] * s;", false},
      {"float4", "d = a[p] + p.x;", false},
      {"float4", "d = s > 50.0f ? a[p] : c;", false},
      {"float4", "d = a[p.y][c.x];", false},
      {"float4", "d = a[p.y][2.0f * p.x];", false},
      {"short2", "d = a[p] + c;", false},
  }));
  const auto taken = check_agreement(
      fmt::format("kernel void k(float n, float s<>, {0} c<>, {0} a[][], out {0} d<>) {{"
                  "  float2 p = indexof(d).xy; float k; {0} e = c - c, c2 = e; d = e; {1} }}",
                  type, statements),
      {{{130, 6}, {3}}, {{128, 12}, {12}}, {{2, 5}, {7}}});
  CHECK(taken.contains(Path::UnshuffledLoad) == is_packed);
}

TEST_CASE("Quotients of packed elements are checked in every lane of a partial gang") {
  const auto taken =
      check_agreement(R"(kernel void k(float n, double2 a<>, double2 b[][], out double2 c<>) {
      double2 divisor = b[indexof(c).xy];
      c = a / (divisor * (double2)(divisor > (double)n)); })",
                      {{{1, 200}, {1}}, {{5, 200}, {1}}});
  CHECK(taken.contains(Path::UnshuffledLoad));
  CHECK(taken.contains(Path::RefinementFailed) == jit::find_target("").has_fused_multiply_add());
}

TEST_CASE("Two shifts may be a rotation") {
  const auto [shifts, rotates] = GENERATE(table<std::string, bool>({
      {"x << 7u | x >> 25u", true},
      {"x >> 1u | x << 31u", true},
      {"x << 0u | x >> 32u", true},
      {"x << 39u | x >> 57u", true},
      {"u << 7u | u >> 25u", true},
      {"x << 7u | x >> 24u", false},
      {"x << 7u | u >> 25u", false},
      {"x << 7u | (uint)((int)x >> 25)", false},
      {"x << u | x >> 25u", false},
  }));
  CAPTURE(shifts);
  const auto taken =
      check_agreement("kernel void k(float n, float a<>, out uint b<>) {"
                      "  uint x = (uint)a * 2654435761u, u = (uint)n * 2654435761u; b = " +
                          shifts + "; }",
                      {{{70, 3}, {3}}});
  CHECK(taken.contains(Path::Rotation) == rotates);
}

TEST_CASE("A long kernel's literals and rotations are hidden from LLVM") {
  std::string rounds;
  for (std::uint32_t round = 0; round < 4200; ++round)
    rounds += fmt::format("x = (x << {}u | x >> {}u) + {}u;\n", round % 32, 32 - round % 32,
                          round * 2654435761U);
  const auto taken = check_agreement("kernel void k(float a<>, out uint b<>) { uint x = (uint)a; " +
                                         rounds + "b = x; }",
                                     {{{20}, {}}});
  CHECK(taken.contains(Path::LiteralInMemory));
}

TEST_CASE("A long kernel is cut into chunks, which share values and may be left early") {
  const auto [lines, is_cut] = GENERATE(table<int, bool>({{4, false}, {70, true}}));
  std::string body;
  for (int i = 0; i < lines; ++i)
    body += fmt::format("t += a[x + {0}]; if (t > first + {1}.0f) {2};"
                        "for (int j = 0; j < (int)t % 3; j++) u += t;\n",
                        i, 55 * i + 90,
                        i % 3 == 0   ? "break"
                        : i % 3 == 1 ? "continue"
                                     : "return");
  const auto taken =
      check_agreement("kernel void k(float a[], out float b<>) { int x = instance().x; float first "
                      "= a[x], u = 0.0f;"
                      "b = -1.0f; for (int i = 0; i < 3; i++) { float t = (float)(-40 * i);" +
                          body + "} b = u; }",
                      {{{150}, {}}});
  CHECK(taken.contains(Path::Chunk) == is_cut);
}

TEST_CASE("A long chain of branches is cut into chunks that call each other") {
  std::string chain;
  for (int i = 0; i < 200; ++i)
    chain += fmt::format("if (x < {}f) b = a[x + {}.0f]; else ", 0.25 + 0.5 * i, i);
  const auto taken = check_agreement(
      "kernel void k(float x<>, float a[], out float b<>) {" + chain + "b = x; }", {{{150}, {}}});
  CHECK(taken.contains(Path::Chunk));
}

TEST_CASE("The later instance wins a scatter") {
  const auto [stores, path] = GENERATE(table<std::string, Path>({
      {"b[p.x][p.y] = a;", Path::ScatterTransposed},
      {"b[p.y][p.x + (int)shift] = a;", Path::ScatterUnordered},
      {"b[p.y][p.x % (1000 + (int)shift)] = a;", Path::ScatterUnordered},
      {"b[p.y][p.x % (50 + (int)shift)] = a;", Path::ScatterLogged},
      {"b[(int)v % 3][(int)(v * 7.0f) % 50] = a;", Path::ScatterLogged},
      {"for (int i = 0; i < 200; i++) b[p.y][p.x + i] = a;", Path::LogOverflowed},
      {"b[p.y][p.x] = v > 20.0f ? b[p.y][p.x - 1] : a;", Path::ScatterByInstances},
  }));
  const std::string type = GENERATE("float", "Mixed");
  CAPTURE(stores, type);
  const auto taken =
      check_agreement(fmt::format("typedef struct {{ int id; float4 position; float mass; }} Mixed;"
                                  "kernel void k(float shift, float v<>, {0} a<>, out {0} b[][]) {{"
                                  "  int2 p = instance().xy; {1} }}",
                                  type, stores),
                      {{{128, 128}, {0}}, {{128, 20}, {5}}, {{100, 131}, {-1}}});
  CHECK(taken.contains(path));
}

TEST_CASE("A transpose may hold its stores back") {
  const std::string type = GENERATE("float2", "float3");
  const auto [stores, is_held] = GENERATE(table<std::string, bool>({
      {"if (a.x > 30.0f) b[p.x][p.y] = a;", true},
      {"b[p.x][2 * p.y] = a; b[p.x][2 * p.y + 1] = -a;", true},
      {"b[p.x][p.y] = a; b[p.x][p.y].y = a.x;", false},
      {"b[p.y][p.x] = a;", false},
  }));
  CAPTURE(stores);
  const auto taken = check_agreement("kernel void k(" + type + " a<>, out " + type +
                                         " b[][]) { int2 p = instance().xy; " + stores + " }",
                                     {{{300, 300}, {}}, {{300, 140}, {}}, {{70, 131}, {}}});
  CHECK(taken.contains(Path::ScatterTransposed) == is_held);
}

TEST_CASE("A transpose that fills cache lines may store past the caches") {
  const auto [type, stores, streams] = GENERATE(table<std::string, std::string, bool>({
      {"float", "b[p.x][p.y] = a;", true},
      {"float", "if (p.x % 3 != 0) b[p.x][p.y + 3] = a;", true},
      {"float2", "b[p.x][p.y + 1] = a;", true},
      {"float4", "b[p.x][p.y] = a;", true},
      {"float3", "b[p.x][p.y] = a;", false},
      {"float", "b[p.x][299 - p.y] = a;", false},
  }));
  CAPTURE(type, stores);
  const auto taken = check_agreement("kernel void k(" + type + " a<>, out " + type +
                                         " b[][]) { int2 p = instance().xy; " + stores + " }",
                                     {{{300, 300}, {}}, {{301, 140}, {}}, {{70, 131}, {}}});
  CHECK(taken.contains(Path::StreamedRuns) == streams);
}

/// The statements work on `total`, and may use the shared array `s` and the constant `n`.
std::set<Path> check_group(const std::string& size, const std::string& statements) {
  return check_agreement("Attribute[GroupSize(" + size + R"(, 1, 1)]
    kernel void k(float n, float4 a<>, out float4 b[][]) {
      shared float4 s[256];
      int own = instanceInGroup().x;
      float4 total = a;)" + statements +
                             "b[instance().y][instance().x] = total + s[255 - own]; }",
                         {{{256, 5}, {3}}, {{64, 12}, {2}}, {{75, 9}, {0}}, {{75, 9}, {4}}});
}

TEST_CASE("A group runs in phases unless its instances may race") {
  const std::string size = GENERATE("64", "150", "256");
  const bool races = GENERATE(false, true);
  const auto taken = check_group(size, fmt::format(R"(
      for (int distance = 1; distance < 200; distance *= 3) {{
        s[own] = total;
        {}
        if (own >= distance)
          total += s[own - distance];
        syncGroup();
      }})",
                                                   races ? "" : "syncGroup();"));
  CHECK(taken.contains(Path::PhaseLoop) == !races);
  CHECK(taken.contains(Path::Suspension) == (races && size != "64"));
}

TEST_CASE("Values of every sort outlast a phase") {
  const std::string exchange = "s[own] = total; syncGroup(); total += s[own ^ 17]; syncGroup();";
  const std::string statements = GENERATE(
      "int low = a.x < a.y; if (low) total = -total; {0} if (low) total.x = n;",
      "double d = (double)a.x / 3.0; {0} total.y = (float)(d * d - (double)a.x);",
      "float at = indexof(a).x + n; {0} total += s[at];",
      "int row = instance().y * 3; {0} total += s[row];",
      "uint bits = (uint)a.z, high = bits << 5; {0} total.x = (float)(high | bits >> 27);",
      "int at = own; for (float i = 0.0f; i < n; i++) {{ {0} total += s[at]; syncGroup(); at += 2; "
      "}}",
      "float4 t; for (int i = 0; i < n; i++) {{ t = total; {0} total = t.yzwx - total; }}",
      "for (int i = 0; i < n; i++) for (int j = i; j < 3; j++) {{ {0} if (j == 1) break; }}",
      "s[2 * own] = total; syncGroup(); total += s[own]; syncGroup(); s[2 * own] = a; syncGroup();",
      "if (n > 2.0f) {{ {0} }} else total = a.wzyx;", "{0} if (n == 3.0f) return; {0}");
  CAPTURE(statements);
  const auto taken = check_group("192", fmt::format(fmt::runtime(statements), exchange));
  CHECK(taken.contains(Path::PhaseLoop));
  CHECK_FALSE(taken.contains(Path::Suspension));
}

TEST_CASE("Wavefronts that part ways still meet at barriers") {
  const auto taken = check_group("256", R"(
      for (int i = 0; i < own / 64 + 1; i++) {
        s[own] = total;
        syncGroup();
        total += s[own ^ 64];
        syncGroup();
      })");
  CHECK(taken.contains(Path::Suspension));
}

TEST_CASE("Fused passes of a reduction keep the hardware's order") {
  const std::string type = GENERATE("float", "float3");
  const auto taken = check_agreement(
      "reduce void k(" + type + " a<>, reduce " + type + " r<>) { r = r * 0.75f - a; }",
      {{{256, 256}, {}}, {{8 * 3 * 37}, {}}, {{60, 18}, {}, {5, 3}}, {{4, 6, 4}, {}}});
  CHECK(taken.contains(Path::FusedPasses));
}

} // namespace
} // namespace brooksim
