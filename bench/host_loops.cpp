// The interpreter of host code beside CPython, on the loops in host/. Each is a whole run.

#include "base/diagnostic.h"
#include "base/process.h"
#include "bench/bench.h"

#include <fmt/format.h>

namespace brooksim::bench {

void compare_host_loops(const Settings& settings) {
  const auto output_of = [](const std::vector<std::string>& words) {
    const Outcome outcome = run_process({.arguments = words, .capture_out = true});
    if (outcome.status != 0 || outcome.out.empty())
      throw Error(fmt::format("{} failed on the loop '{}'", words.front(), words.back()));
    return outcome.out;
  };
  const std::filesystem::path folder = bench_folder() / "host";
  if (!settings.check_only)
    fmt::print("| Loop | brooksim, ms | CPython, ms | Ratio |\n|---|--:|--:|--:|\n");
  for (const std::string loop : {"fill", "matrix", "compare", "sort", "calls"}) {
    const std::vector<std::string> ours{brooksim_command(), "run", folder / "loops.br", "--", loop};
    const std::vector<std::string> python{"/usr/bin/python3", folder / "loops.py", loop};
    if (output_of(ours) != output_of(python))
      throw Error(fmt::format("the loop '{}' gives another result in CPython", loop));
    if (settings.check_only)
      continue;
    const double our_time = median_seconds([&] { output_of(ours); });
    const double their_time = median_seconds([&] { output_of(python); });
    fmt::print("| {} | {:.0f} | {:.0f} | {:.1f} |\n", loop, our_time * 1e3, their_time * 1e3,
               their_time / our_time);
  }
}

} // namespace brooksim::bench
