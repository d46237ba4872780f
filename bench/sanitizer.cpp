// The programs under `--sanitize`, beside their OpenCL peers on Oclgrind with its checks for
// uninitialised values and races. Both interpret, so the sizes are the small ones.

#include "base/process.h"
#include "bench/bench.h"
#include "bench/results.h"

#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <sstream>

namespace brooksim::bench {
namespace {

constexpr const char* oclgrind_driver = "/usr/lib/oclgrind/liboclgrind-rt-icd.so";
constexpr const char* program_variable = "BENCH_ON_OCLGRIND";

struct Cost {
  double elapsed, processor; ///< In seconds. The second counts all threads.
};

/// The median of three first runs, since a checker's work on new memory is part of its cost.
/// Compiling the source is not timed.
Cost cost_of(const BenchmarkProgram& program, const Workload& work, std::string_view who,
             const auto& make_host, const auto& run) {
  std::array<Cost, 3> costs{};
  for (Cost& cost : costs) {
    auto host = make_host();
    const std::clock_t start = std::clock();
    cost.elapsed = seconds_of([&] {
      run(host);
      for (const Array* result : work.results)
        host.fetch(*result);
    });
    cost.processor = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    check_results(program, work, host, who);
  }
  std::ranges::sort(costs, {}, &Cost::elapsed);
  return costs[1];
}

void expect_no_findings(const BenchmarkProgram& program, const Workload& work) {
  Options options{.sanitize = true};
  options.problems.ignored = {Problem::ClampedGather}; // The convolution means to.
  BrookHost host(program.source("br"), options);
  work.brook(host);
  check_results(program, work, host, "--sanitize");
  if (host.finish() != 0)
    throw Error(fmt::format("{}: --sanitize finds errors", program.name));
}

void with_small_workload(const BenchmarkProgram& program, const Visit& visit) {
  program.prepare(program.small, [&](const Workload& work) {
    work.expect();
    visit(work);
  });
}

/// What the process that cost_on_oclgrind() starts does.
void print_opencl_cost(std::string_view name) {
  for (const BenchmarkProgram& program : all_programs())
    if (program.name == name)
      with_small_workload(program, [&](const Workload& work) {
        const Cost cost = cost_of(
            program, work, "Oclgrind", [&] { return OpenClHost(program.source("cl")); },
            work.opencl);
        fmt::print("={} {}\n", cost.elapsed, cost.processor);
      });
}

/// Oclgrind gets a process of its own: the OpenCL loader reads its list of drivers only once, and
/// it crashes on some kernels and refuses others. Then there is no cost.
std::optional<Cost> cost_on_oclgrind(const BenchmarkProgram& program, unsigned threads) {
  const Outcome outcome =
      run_process({.arguments = {std::filesystem::read_symlink("/proc/self/exe"), "sanitizer"},
                   .environment = {{program_variable, std::string(program.name)},
                                   {"OCL_ICD_VENDORS", oclgrind_driver},
                                   {"OCLGRIND_UNINITIALIZED", "1"},
                                   {"OCLGRIND_DATA_RACES", "1"},
                                   {"OCLGRIND_NUM_THREADS", std::to_string(threads)}},
                   .capture_out = true,
                   .capture_err = true});

  Cost cost{};
  std::istringstream figures(outcome.out.substr(outcome.out.rfind('=') + 1));
  if (outcome.status != 0 || !(figures >> cost.elapsed >> cost.processor))
    return std::nullopt;
  return cost;
}

void time_both(unsigned threads) {
  if (!std::filesystem::exists(oclgrind_driver))
    throw Error(fmt::format("there is no {}", oclgrind_driver), "install Debian's oclgrind");
  fmt::print("| Program | Size | `--sanitize`, ms | Oclgrind, ms | Ratio | Ratio of CPU time |\n"
             "|---|---|--:|--:|--:|--:|\n");
  GeometricMean elapsed, processor;
  for (const BenchmarkProgram& program : all_programs())
    with_small_workload(program, [&](const Workload& work) {
      const Cost ours = cost_of(
          program, work, "--sanitize",
          [&] { return BrookHost(program.source("br"), {.sanitize = true}); }, work.brook);
      fmt::print("| {} | {} | {:.2f} | ", program.name, work.size, 1e3 * ours.elapsed);
      if (const std::optional<Cost> theirs = cost_on_oclgrind(program, threads))
        fmt::print("{:.0f} | {:.0f} | {:.0f} |\n", 1e3 * theirs->elapsed,
                   elapsed.add(theirs->elapsed / ours.elapsed),
                   processor.add(theirs->processor / ours.processor));
      else
        fmt::print("fails | | |\n");
    });
  fmt::print("| Geometric mean | | | | {:.0f} | {:.0f} |\n", elapsed.value(), processor.value());
}

} // namespace

void compare_sanitizers(const Settings& settings) {
  if (const char* name = std::getenv(program_variable))
    return print_opencl_cost(name);
  for (const BenchmarkProgram& program : all_programs())
    with_small_workload(program, [&](const Workload& work) { expect_no_findings(program, work); });
  fmt::print("--sanitize finds no errors in these programs.\n\n");
  if (!settings.check_only)
    time_both(settings.threads);
}

} // namespace brooksim::bench
