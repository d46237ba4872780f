// The two programs that only move data, beside the speed of the memory.

#include "bench/bench.h"
#include "bench/results.h"

#include <oneapi/tbb/parallel_for.h>

#include <cstring>

namespace brooksim::bench {
namespace {

/// The C library goes past the caches only for long copies, so there is one for each thread.
double seconds_to_copy(std::size_t bytes, unsigned threads) {
  const HostBuffer from({Scalar::UChar}, {static_cast<std::uint32_t>(bytes), 1, 1}),
      to(from.format, from.extent);
  std::memset(from.data(), 1, bytes);
  return median_seconds([&] {
    tbb::parallel_for(0U, threads, [&](std::size_t part) {
      const std::size_t first = bytes * part / threads, last = bytes * (part + 1) / threads;
      std::memcpy(to.data() + first, from.data() + first, last - first);
    });
  });
}

} // namespace

void measure_bandwidth(const Settings& settings) {
  if (settings.check_only)
    return;
  fmt::print("| Program | Size | sim, GB/s | Memory, GB/s | Share |\n|---|---|--:|--:|--:|\n");
  const Peer cpp = cpp_peer(settings.cpu);
  const auto measure = [&](std::string_view name, std::uint32_t n, std::size_t bytes_each) {
    const BenchmarkProgram& program =
        *std::ranges::find(all_programs(), name, &BenchmarkProgram::name);
    program.prepare(n, [&](const Workload& work) {
      BrookHost host(program.source("br"), {.cpu = settings.cpu, .threads = settings.threads});
      const std::size_t bytes = bytes_each * n * n;
      // Other tenants of a machine take a varying share, so the sides take turns and keep their
      // best.
      double ours = HUGE_VAL, least = HUGE_VAL;
      for (int turn = 0; turn < 3; ++turn) {
        ours = std::min(ours, median_seconds([&] { work.brook(host); }));
        with_threads(settings.threads, [&] {
          least = std::min({least, median_seconds([&] { work.peer(cpp); }),
                            seconds_to_copy(bytes / 2, settings.threads)});
        });
      }
      check_results(program, work, host, "sim");
      fmt::print("| {} | {} | {:.1f} | {:.1f} | {:.0f}% |\n", name, work.size, 1e-9 * bytes / ours,
                 1e-9 * bytes / least, 100 * least / ours);
    });
  };
  measure("saxpy", 4096, 48);
  measure("sum", 8192, 4);
}

} // namespace brooksim::bench
