// The OpenCL engine, on PoCL or on the device that BROOKSIM_TEST_DEVICE names. The corpus and the
// random kernels cover the language; here are the places where OpenCL differs from the core tree.
#include "gpu/device.h"
#include "gpu/gpu_engine.h"
#include "gpu/operations.h"
#include "gpu/probe.h"
#include "gpu/queue.h"
#include "grammar/brook/module.h"
#include "sim/ir/analysis/strided_loops.h"
#include "sim/lower/brook/lower.h"
#include "tests/support/catch.h"

#include <fmt/format.h>

#include <bit>
#include <numeric>

using namespace brooksim;
using Catch::Contains;

namespace {

using Words = std::vector<std::uint32_t>;

std::unique_ptr<Engine> make_engine(Arithmetic arithmetic = Arithmetic::R700) {
  const char* device = std::getenv("BROOKSIM_TEST_DEVICE");
  return make_gpu_engine(device ? device : "cpu", arithmetic);
}

struct LoweredKernel {
  explicit LoweredKernel(const std::string& source)
      : module(compile_module({"test.br", source}, {})) {
    if (has_errors(module.diagnostics))
      throw Error(module.diagnostics.front());
    kernel = lower(*module.kernels.back(), {});
  }

  Module module;
  core::Kernel kernel;
};

/// Every buffer has the domain's extent, and the first ones hold `inputs`. Returns the last.
Words run(const std::string& source, const std::vector<Words>& inputs, Extent extent,
          Arithmetic arithmetic = Arithmetic::R700) {
  const LoweredKernel lowered(source);
  const auto engine = make_engine(arithmetic);
  std::vector<std::unique_ptr<Buffer>> owned;
  std::vector<Buffer*> buffers;
  for (const core::MemoryInfo& memory : lowered.kernel.memories)
    if (memory.access != core::Access::Shared)
      buffers.push_back(owned.emplace_back(engine->allocate(memory.format, extent)).get());
  for (std::size_t i = 0; i < inputs.size(); ++i)
    engine->upload(std::as_bytes(std::span(inputs[i])), *buffers[i]);
  const std::uint32_t group_size = lowered.kernel.group_size;
  engine->launch({.executable = engine->compile(lowered.kernel).get(),
                  .buffers = buffers,
                  .domain = {.extent = extent},
                  .groups = group_size > 0 ? extent[0] / group_size : 0});
  Words result(buffers.back()->size_in_bytes() / 4);
  engine->download(*buffers.back(), std::as_writable_bytes(std::span(result)));
  return result;
}

std::uint32_t bits(float value) { return std::bit_cast<std::uint32_t>(value); }

} // namespace

TEST_CASE("r700 underflows as if the exponent were unbounded") {
  constexpr std::uint32_t smallest = 0x0080'0000, minus = 0x8000'0000;
  struct Row {
    std::uint32_t a, b, product;
  };
  const Row rows[] = {
      {0x00FF'FFFF, bits(0.5F), 0},          // (1 - 2^-24) * smallest, which IEEE rounds up
      {0x80FF'FFFF, bits(0.5F), minus},      //
      {smallest + 1, 0x3F7F'FFFE, smallest}, // (1 - 2^-46) * smallest, which rounds up either way
      {smallest, bits(1), smallest},         //
      {0x007F'FFFF, bits(0x1p100F), 0},      // a denormal operand
      {0x7F7F'FFFF, minus, minus},           // twice the first operand overflows
      {0x7F80'0000, 1, core::float_nan},     // infinity times what counts as zero
      {0x7FC1'2345, bits(1), core::float_nan},
  };
  Words a, b, products;
  for (const Row& row : rows) {
    a.push_back(row.a);
    b.push_back(row.b);
    products.push_back(row.product);
  }
  CHECK(run("kernel void k(float a<>, float b<>, out float c<>) { c = a * b; }", {a, b},
            {std::size(rows), 1, 1}) == products);
}

TEST_CASE("native keeps denormals, and r700 does not") {
  const std::string source = "kernel void k(float a<>, out float b<>) { b = a + a; }";
  CHECK(run(source, {{3}}, {1, 1, 1}, Arithmetic::Native) == Words{6});
  CHECK(run(source, {{3}}, {1, 1, 1}, Arithmetic::R700) == Words{0});
}

TEST_CASE("names may be words of OpenCL's, and domains deeper than a CUDA grid") {
  constexpr std::uint32_t depth = 70'000;
  Words expected(depth);
  std::iota(expected.begin(), expected.end(), 3);
  CHECK(run(R"(kernel int barrier(int half) { return half + 1; }
               kernel void constant(int global<>, out int local<>) {
                 int private = barrier(global), image2d_t = 2, get_global_id = instance().z;
                 local = private + image2d_t + get_global_id;
               })",
            {}, {1, 1, depth}) == expected);
}

TEST_CASE("a kernel may have the chip's 128 inputs") {
  std::string parameters, sum = "0";
  std::vector<Words> inputs;
  for (std::uint32_t i = 1; i <= 128; ++i) {
    parameters += "int a" + std::to_string(i) + "<>, ";
    sum += " + a" + std::to_string(i);
    inputs.push_back({i});
  }
  CHECK(run("kernel void k(" + parameters + "out int b<>) { b = " + sum + "; }", inputs,
            {1, 1, 1}) == Words{128 * 129 / 2});
}

TEST_CASE("buffers that are written and do not fit in 1,024 bytes of arguments go through a pool") {
  // With their claims, 70 fields are 140 buffers.
  constexpr std::uint32_t fields = 70;
  std::string record, body;
  for (std::uint32_t i = 0; i < fields; ++i) {
    record += fmt::format("int f{}; ", i);
    body += fmt::format("r.f{} = a + {};", i, i);
  }
  const std::string source = fmt::format("typedef struct {{ {} }} R; kernel void k(int a<>, out R "
                                         "s[]) {{ R r; {} s[instance().x / 2] = r; }}",
                                         record, body);
  std::vector<Words> before(1 + fields, Words{7, 8, 9, 10});
  before[0] = {100, 200, 300, 400};
  CHECK(run(source, before, {4, 1, 1}) == Words{269, 469, 9, 10});
}

TEST_CASE("constants that do not fit in 1,024 bytes of arguments go in a buffer") {
  std::string parameters, sum = "0";
  std::vector<core::Bits> constants;
  for (std::uint32_t i = 1; i <= 200; ++i) {
    parameters += fmt::format("int c{}, ", i);
    sum += fmt::format(" + {0} * c{0}", i);
    constants.push_back(i);
  }
  const LoweredKernel lowered("kernel void k(" + parameters + "out int b<>) { b = " + sum + "; }");
  const auto engine = make_engine();
  const auto output = engine->allocate({Scalar::Int, 1}, {1, 1, 1});
  engine->launch({engine->compile(lowered.kernel).get(), std::array{output.get()}, constants});
  Words result(1);
  engine->download(*output, std::as_writable_bytes(std::span(result)));
  CHECK(result == Words{200 * 201 * 401 / 6});
}

TEST_CASE("every instance of a thin domain runs") {
  const Extent extent = GENERATE(Extent{1, 9001, 1}, Extent{3, 5, 1001});
  Words expected(volume(extent));
  std::iota(expected.begin(), expected.end(), 0);
  CHECK(run(fmt::format("kernel void k(out int b<>) {{ int4 p = instance(); b = (p.z * {} + p.y) * "
                        "{} + p.x; }}",
                        extent[1], extent[0]),
            {}, extent) == expected);
}

TEST_CASE("of colliding scatters the highest instance wins, component by component") {
  const Words result = run(R"(kernel void k(out int2 s[]) {
                                int i = instance().x;
                                s[i % 2].x = i;
                                if (i < 1000) s[i % 2].y = i;
                              })",
                           {}, {5000, 1, 1});
  CHECK(Words(result.begin(), result.begin() + 6) == Words{4998, 998, 4999, 999, 0, 0});
}

TEST_CASE("a barrier does not wait for instances that have ended") {
  // Members 0 to 5 rotate their numbers, and one more of them leaves before each turn.
  CHECK(run(R"(Attribute[GroupSize(8, 1, 1)] kernel void k(out int s[]) {
                 shared int4 lds[8];
                 int me = instanceInGroup().x, mine = me + 10, turn;
                 for (turn = 0; turn < 2; turn++) {
                   if (me >= 6 - turn) return;
                   lds[1 * instanceInGroup().x + 0] = int4(mine, 0, 0, 0);
                   syncGroup();
                   mine = lds[me + 1].x;
                   syncGroup();
                 }
                 s[instance().x] = mine;
               })",
            {}, {8, 1, 1}) == Words{12, 13, 14, 15, 15, 0, 0, 0});
}

TEST_CASE("a loop goes without clamps only while its indices stay inside the array") {
  // Instance i starts at i - 2, so the first and last instances run over an edge.
  const std::string source = R"(kernel void k(int a[], out int3 sums<>) {
    int from = instance().x - 2, k, laps = 0;
    for (k = from; k < from + 3; k++) {
      int twice = 2 * k;
      if (k == 3) continue;
      sums.x += a[k] + a[twice];
    }
    for (k = from; k >= from - 4; k -= 2) sums.y += a[k];
    for (k = 2147483644; k < 2147483647; k += 2) { // The counter wraps instead of ending the loop.
      if (++laps > 4) break;
      sums.z += a[from + k - 2147483644];
    }
  })";
  core::Kernel kernel = LoweredKernel(source).kernel;
  CHECK(core::find_strided_loops(kernel).size() == 3);

  constexpr int length = 12;
  const auto a = [](int i) { return 1U << (2 * std::clamp(i, 0, length - 1)); };
  Words input, expected;
  for (int from = -2; from < length - 2; ++from) {
    input.push_back(a(from + 2));
    std::uint32_t x = 0;
    for (int k = from; k < from + 3; ++k)
      x += k == 3 ? 0 : a(k) + a(2 * k);
    expected.insert(expected.end(), {x, a(from) + a(from - 2) + a(from - 4),
                                     a(from) + a(from + 2) + a(from + 4) + a(from + 6)});
  }
  for (const Arithmetic arithmetic : {Arithmetic::R700, Arithmetic::Native})
    CHECK(run(source, {input}, {length, 1, 1}, arithmetic) == expected);
}

TEST_CASE("a loop that counts in floats goes without clamps only while they are small and whole") {
  const std::string source = R"(kernel void k(int a[], out int3 sums<>) {
    float from = 0.5f * (float)instance().x, k;
    for (k = from; k < 3.0f; k++) sums.x += a[2.0f * k];
    for (k = 0.0f; k < 3.0f; k++) sums.y += a[k * from];
    for (k = 0.0f; k < 3.0f; k++) sums.z += a[k + 16777216.0f - 16777216.0f]; // 0, 0, 2
  })";
  core::Kernel kernel = LoweredKernel(source).kernel;
  CHECK(core::find_strided_loops(kernel).size() == 3);
  const Words a{1, 10, 100, 1000, 10'000, 100'000};
  CHECK(run(source, {a}, {6, 1, 1}) == Words{10'101, 3, 102, 101'010, 12, 102, 10'100, 111, 102,
                                             101'000, 1011, 102, 10'000, 10'101, 102, 100'000,
                                             100'101, 102});
}

TEST_CASE("a copy between boxes of two sizes takes floor(i * source / target)") {
  const auto engine = make_engine();
  const auto from = engine->allocate({Scalar::Int, 1}, {4, 2, 1});
  const auto to = engine->allocate({Scalar::Int, 1}, {6, 2, 1});
  const Words source{1, 2, 3, 4, 5, 6, 7, 8};
  engine->upload(std::as_bytes(std::span(source)), *from);
  engine->copy(*from, {{1, 1, 0}, {3, 1, 1}}, *to, {{1, 0, 0}, {5, 1, 1}});
  Words result(12);
  engine->download(*to, std::as_writable_bytes(std::span(result)));
  CHECK(result == Words{0, 6, 6, 7, 7, 8, 0, 0, 0, 0, 0, 0});
}

TEST_CASE("a buffer that the device cannot hold is refused") {
  CHECK_THROWS_WITH(make_engine()->allocate({Scalar::Float, 4}, {1U << 20, 1U << 20, 1}),
                    Contains("out of memory"));
}

TEST_CASE("--device prefers a GPU, and says what would work") {
  const OpenClDevice devices[] = {{.kind = DeviceKind::Cpu, .name = "host"},
                                  {.kind = DeviceKind::Gpu, .name = "card"}};
  CHECK(choose_device(devices, "gpu").name == "card");
  CHECK(choose_device(devices, "cpu").name == "host");
  CHECK(choose_device(devices, "1").name == "card");
  CHECK_THROWS_WITH(choose_device(std::span(devices, 1), "gpu"),
                    Contains("'--device cpu' runs on host"));
  CHECK_THROWS_WITH(choose_device({}, "cpu"), Contains("pocl-opencl-icd"));
  for (const char* choice : {"2", "-1", "1x", ""})
    CHECK_THROWS_WITH(choose_device(devices, choice), Contains("no OpenCL device"));
}

TEST_CASE("what a device lacks is named") {
  const OpenClDevice old{.name = "old", .shared_memory = 1024, .largest_group = 128};
  const auto require = [&](const char* source) {
    require_kernel(old, LoweredKernel(source).kernel);
  };
  CHECK_NOTHROW(require("kernel void k(out float a<>) { a = 1.0f; }"));
  CHECK_THROWS_WITH(require("kernel void k(out double a<>) { a = 1.0; }"),
                    Contains("uses doubles"));
  CHECK_THROWS_WITH(
      require("Attribute[GroupSize(256, 1, 1)] kernel void k(out int s[]) { s[0] = 1; }"),
      Contains("groups of 256"));
  CHECK_THROWS_WITH(require("Attribute[GroupSize(128, 1, 1)] kernel void k(out int4 s[]) {"
                            "shared int4 lds[128]; s[0] = lds[0]; }"),
                    Contains("2048 bytes of shared memory"));
  CHECK_THROWS_WITH(require_arithmetic(old, Arithmetic::R700), Contains("--arith native"));
  CHECK_NOTHROW(require_arithmetic(old, Arithmetic::Native));
}

TEST_CASE("The probe accepts only an engine that flushes denormals as the chip does") {
  CHECK_FALSE(opencl::probe_flushing(*make_engine()));
  const auto problem = opencl::probe_flushing(*make_engine(Arithmetic::Native));
  REQUIRE(problem);
  CHECK_THAT(*problem, Contains("add of 0x0 and 0x1 gives 0x1, and not 0x0"));
}

TEST_CASE("The helpers for a device that flushes are the plain operations on other makes") {
  using core::Op;
  const auto [op, wanted] = GENERATE(table<Op, float>({{Op::Multiply, 12.5F},
                                                       {Op::Quotient, 3.125F},
                                                       {Op::Reciprocal, 0.16F},
                                                       {Op::Floor, 6.0F},
                                                       {Op::Sqrt, 2.5F},
                                                       {Op::Fma, 15.5F}}));
  const opencl::Numerics numerics(Arithmetic::R700, true);
  const std::string call =
      opencl::expression(numerics, op, core::Kind::Float, {"6.25f", "2.0f", "3.0f"});
  CHECK_THAT(call, Catch::StartsWith("flushing_"));

  const std::vector<OpenClDevice> devices = opencl_devices();
  opencl::Queue queue(choose_device(devices, "cpu"));
  const auto program =
      queue.build(opencl::prelude(numerics, false) +
                      "__kernel void k(__global float* r, uint unused) { *r = " + call + "; }",
                  numerics);
  const opencl::Owned<cl_kernel> kernel(opencl::create_kernel(program.get(), "k"));
  const auto memory = queue.allocate(sizeof(float));
  queue.run(kernel.get(), std::array{memory.get()}, std::array{0U}, {1, 1, 1});
  float found = 0;
  queue.read(memory.get(), std::as_writable_bytes(std::span(&found, 1)));
  CHECK(found == wanted);
}
