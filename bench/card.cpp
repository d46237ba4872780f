// What `--profile` estimates for a Radeon HD 4870, beside what the simulation of that card takes.

#include "bench/bench.h"
#include "bench/results.h"
#include "gpu/device.h"
#include "tools/profile/profiler.h"

#include <numeric>

namespace brooksim::bench {
namespace {

/// Of the kernels alone, as the other times are.
double estimated_seconds(const BenchmarkProgram& program, const Workload& work) {
  BrookHost host(program.source("br"), {.profiles = true});
  work.brook(host);
  double seconds = 0;
  for (const profile::KernelTotals& kernel : host.session().profiler()->totals().kernels) {
    if (!kernel.obstacle.empty())
      throw Error(fmt::format("{} has no estimate: {}", program.name, kernel.obstacle));
    seconds += std::reduce(kernel.seconds.begin(), kernel.seconds.end());
  }
  return seconds;
}

double measured_seconds(const BenchmarkProgram& program, const Workload& work,
                        const Options& options) {
  BrookHost host(program.source("br"), options);
  work.brook(host);
  const double seconds = median_seconds([&] { work.brook(host); }, 0.15);
  check_results(program, work, host, options.engine ? "gpu" : "sim");
  return seconds;
}

} // namespace

void compare_with_card(const Settings& settings) {
  if (settings.check_only)
    return;
  const bool has_gpu =
      std::ranges::count(opencl_devices(), DeviceKind::Gpu, &OpenClDevice::kind) > 0;
  fmt::print(
      "| Program | HD 4870, ms (estimated) | sim, ms | Card / sim |{}\n|---|--:|--:|--:|{}\n",
      has_gpu ? " gpu, ms | Card / gpu |" : "", has_gpu ? "--:|--:|" : "");
  GeometricMean over_sim, over_gpu;
  for_each_workload(settings, [&](const BenchmarkProgram& program, const Workload& work) {
    work.expect();
    const double card = estimated_seconds(program, work);
    const double sim =
        measured_seconds(program, work, {.cpu = settings.cpu, .threads = settings.threads});
    fmt::print("| {} | {:.2f} | {:.2f} | {:.2f} |", program.name, 1e3 * card, 1e3 * sim,
               over_sim.add(card / sim));
    if (has_gpu) {
      const double gpu = measured_seconds(program, work, {.engine = EngineKind::Gpu});
      fmt::print(" {:.3f} | {:.1f} |", 1e3 * gpu, over_gpu.add(card / gpu));
    }
    fmt::print("\n");
  });
  fmt::print("| Geometric mean | | | {:.2f} |{}\n", over_sim.value(),
             has_gpu ? fmt::format(" | {:.1f} |", over_gpu.value()) : "");
}

} // namespace brooksim::bench
