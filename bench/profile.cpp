// What `--profile` adds to each of the programs.

#include "bench/bench.h"
#include "bench/results.h"

#include <fmt/format.h>

namespace brooksim::bench {

/// A run is a new session that does the program's work five times, so compiling counts on both
/// sides.
void measure_profiling(const Settings& settings) {
  if (!settings.check_only)
    fmt::print("| Program | Plain, ms | `--profile`, ms | Ratio |\n|---|--:|--:|--:|\n");
  GeometricMean mean;
  for_each_workload(settings, [&](const BenchmarkProgram& program, const Workload& work) {
    work.expect();
    const auto run = [&](bool profiles) {
      BrookHost host(program.source("br"), {.threads = settings.threads, .profiles = profiles});
      const double seconds = seconds_of([&] {
        for (int round = 0; round < (settings.check_only ? 1 : 5); ++round)
          work.brook(host);
      });
      check_results(program, work, host, "--profile");
      return seconds;
    };
    run(true);
    if (settings.check_only)
      return fmt::print("{}: right under --profile\n", program.name);
    const double plain = median({run(false), run(false), run(false)});
    const double profiled = median({run(true), run(true), run(true)});
    fmt::print("| {} | {:.1f} | {:.1f} | {:.2f} |\n", program.name, 1e3 * plain, 1e3 * profiled,
               mean.add(profiled / plain));
  });
  if (mean.count > 1)
    fmt::print("| Geometric mean | | | {:.2f} |\n", mean.value());
}

} // namespace brooksim::bench
