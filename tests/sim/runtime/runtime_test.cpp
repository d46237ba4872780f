// The parts of the runtime that a program cannot easily see: plans, layouts, and what
// the engine is asked to do. corpus/language/{runtime,reductions} test the rest.

#include "sim/device/device.h"
#include "sim/device/host_engine.h"
#include "sim/device/vram_file.h"
#include "sim/runtime/layout.h"
#include "sim/runtime/reduction_plan.h"
#include "sim/runtime/runtime.h"
#include "tests/support/project.h"

#include <thread>

namespace brooksim {
namespace {

std::vector<Extent> factors_of(const std::vector<ReductionPass>& passes) {
  std::vector<Extent> factors(passes.size());
  std::ranges::transform(passes, factors.begin(), &ReductionPass::factor);
  return factors;
}

TEST_CASE("every axis shrinks at once, by its smallest prime factor") {
  std::vector<ReductionPass> passes;
  const auto always = [](const Extent&, const Extent&) { return true; };
  CHECK(plan_by_primes({12, 10, 1}, {1, 1, 1}, always, passes) == PlanOutcome::Complete);
  CHECK(factors_of(passes) == std::vector<Extent>{{2, 2, 1}, {2, 5, 1}, {3, 1, 1}});
  CHECK(plan_by_primes({640, 1, 1}, {64, 1, 1}, always, passes) == PlanOutcome::Complete);
  CHECK(factors_of(passes) == std::vector<Extent>{{2, 1, 1}, {5, 1, 1}});
}

TEST_CASE("the conjectured rule of the old runtime") {
  const auto accepts = [](std::uint32_t from, std::uint32_t to) {
    std::vector<ReductionPass> passes;
    return plan_by_small_factors({from, 1, 1}, {to, 1, 1}, 8, passes) == PlanOutcome::Complete;
  };
  for (const std::uint32_t row : {8, 16, 24, 32})
    CHECK(accepts(64 * row, 64));
  CHECK_FALSE(accepts(640, 64));
  CHECK_FALSE(accepts(76, 1));
  CHECK(accepts(2 * 3 * 5 * 7, 1));
}

TEST_CASE("a stream is folded into a buffer as wide as a power of two") {
  const auto surface = [](const Shape& shape) {
    const auto [width, height, pitch] = surface_of(shape);
    return Extent{width, height, pitch};
  };
  CHECK(surface({8192}) == Extent{8192, 1, 8192});
  CHECK(surface({8193}) == Extent{64, 129, 64});
  CHECK(surface({65, 3}) == Extent{65, 3, 128});
  CHECK(surface({10, 10, 10}) == Extent{1000, 1, 1024});
  CHECK(surface({1 << 25}) == Extent{4096, 8192, 4096});
  CHECK(surface({(1 << 25) + 4096}) == Extent{8192, 4097, 8192});
}

/// Runs nothing, and counts what it is asked to do.
struct CountingEngine : HostEngine {
  unsigned allocations = 0, transfers = 0, launches = 0;

  std::string describe() const override { return "counting"; }
  std::unique_ptr<Buffer> allocate(Numeric format, Extent extent) override {
    ++allocations;
    return HostEngine::allocate(format, extent);
  }
  void upload(std::span<const std::byte>, Buffer&) override { ++transfers; }
  void download(const Buffer&, std::span<std::byte>) override { ++transfers; }
  void copy(const Buffer&, Box, Buffer&, Box) override { ++transfers; }
  std::unique_ptr<Executable> compile(const core::Kernel&) override {
    return std::make_unique<Executable>();
  }
  void launch(const Launch&) override { ++launches; }
  void reduce(const Reduction&) override { ++launches; }
};

/// A kernel of an input and an output, on a runtime of its own.
struct Bench {
  explicit Bench(const char* source, const CardOptions& options = {})
      : module(compile_module({"k.br", source}, {})), device(engine, options), runtime(device, {}),
        kernel(runtime.load(*module.kernels.at(0))) {}

  Stream stream(unsigned card = 0) { return runtime.create({element_of(Numeric{}), {8, 8}, card}); }

  void call(const Stream& input, const Stream& output) {
    const std::array<Argument, 2> arguments{&input, &output};
    runtime.call(kernel, {.arguments = arguments});
  }

  CountingEngine engine;
  Module module;
  Device device;
  Runtime runtime;
  LoadedKernel& kernel;
};

constexpr const char* copying = "kernel void k(float a<>, out float b<>) { b = a; }";
constexpr const char* gathering = "kernel void k(float a[][], out float b<>) { b = a[0][0]; }";
constexpr const char* scattering = "kernel void k(float a<>, out float b[][]) { b[0][0] = a; }";

TEST_CASE("without --vram, launches in a loop neither allocate nor copy") {
  Bench bench(GENERATE(copying, gathering, scattering));
  const Stream input = bench.stream(), output = bench.stream();
  for (int i = 0; i < 10; ++i)
    bench.call(input, output);
  bench.runtime.finish();
  bench.device.finish();
  CHECK(bench.engine.launches == 10);
  CHECK(bench.engine.allocations == 2);
  CHECK(bench.engine.transfers == 0);
}

TEST_CASE("nor do new streams of a freed one's shape, or a gather from the output itself") {
  Bench bench(gathering);
  for (int i = 0; i < 10; ++i) {
    const Stream both = bench.stream();
    bench.call(both, both);
  }
  CHECK(bench.engine.launches == 10);
  CHECK(bench.engine.allocations == 2);
  CHECK(bench.engine.transfers == 0);
}

TEST_CASE("a large snapshot is given up when a new stream needs memory") {
  Bench bench(gathering);
  const Stream large = bench.runtime.create({element_of(Numeric{}), {4096, 4096}});
  bench.call(large, large);
  bench.call(large, large);
  CHECK(bench.engine.allocations == 2);
  bench.stream().finish();
  bench.call(large, large);
  CHECK(bench.engine.allocations == 4);
}

TEST_CASE("with --vram, a scatter leaves its temporary in video memory") {
  const Project project;
  Bench bench(scattering, {.vram_file = project.folder / "card.vram"});
  bench.call(bench.stream(), bench.stream());
  bench.runtime.finish();
  bench.device.finish();
  CHECK(bench.engine.transfers > 0);
  CHECK_THAT(load_vram(project.folder / "card.vram").tenants_of(0, 1 << 20),
             Catch::Contains("the scatter temporary of stream"));
}

TEST_CASE("a stream on another card is refused") {
  Bench bench(copying, {.count = 2});
  const Stream output = bench.stream();
  bench.call(bench.stream(1), output);
  CHECK(output.take_error() == ErrorCode::Kernel);
  CHECK(bench.engine.launches == 0);
}

TEST_CASE("threads may share a runtime") {
  Bench bench(copying);
  const Stream input = bench.stream();
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads)
    thread = std::jthread([&] {
      const std::array<std::uint32_t, 2> start{0, 0}, end{8, 8};
      for (int i = 0; i < 200; ++i)
        bench.call(input.domain(start, end), bench.stream());
    });
  threads.clear();
  CHECK(bench.engine.launches == 800);
}

TEST_CASE_METHOD(Project, "--threads bounds the threads that copy") {
  write("p.br", R"(#include <stdio.h>
    #include <stdlib.h>
    #include <string.h>
    void print_threads(void) {
      char line[256];
      FILE* status = fopen("/proc/self/status", "r");
      while (fgets(line, sizeof line, status))
        if (strncmp(line, "Threads:", 8) == 0) printf("%d ", atoi(line + 8));
      fclose(status);
    }
    int main(void) {
      float* cells = (float*)calloc(2048 * 2048, sizeof(float));
      float s<2048, 2048>;
      print_threads();
      cells[2048 * 2048 - 1] = 7.0f;
      streamRead(s, cells);
      cells[2048 * 2048 - 1] = 0.0f;
      streamWrite(s, cells);
      print_threads();
      return (int)cells[2048 * 2048 - 1];
    })");
  const std::string engine = GENERATE("sim", "interp");
  const int threads = GENERATE(1, 3);
  const Outcome outcome =
      run({"brooksim", "run", "p.br", "--engine", engine, "--threads", std::to_string(threads)});
  REQUIRE(outcome.status == 7);
  int before = 0, after = 0;
  REQUIRE(std::istringstream(outcome.out) >> before >> after);
  CHECK(after - before < threads);
}

} // namespace
} // namespace brooksim
