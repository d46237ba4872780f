// random_kernels: runs seeded random kernels on several engines, and shrinks any that disagree.
//
//   random_kernels --engines interp,sim --seed 1 --count 10000
//   random_kernels --engines sim,gpu --device cpu --count 20
//
// The engine `exact` is there to disagree, and so to show that a failure is found and shrunk.
#include "gpu/gpu_engine.h"
#include "grammar/diagnostic.h"
#include "interp/kernel/reference_engine.h"
#include "sim/jit/jit_engine.h"
#include "tests/random/dice.h"
#include "tests/random/trial.h"

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include <map>

namespace brooksim::fuzz {
namespace {

struct Settings {
  std::vector<std::string> engines{"interp", "sim"};
  std::string device = "gpu", cpu;
  std::uint64_t seed = 1, count = 100;
  unsigned max_failures = 3;
  bool print = false, verbose = false;
};

/// What the fast engine would choose by itself is left to it for half of the seeds.
std::unique_ptr<Engine> make_sim(const Settings& settings, std::uint64_t seed) {
  Dice dice(~seed);
  JitOptions options{.disk_cache = false, .cpu = settings.cpu};
  if (dice.percent(50)) {
    options.vectors = dice.pick({1U, 2U, 4U});
    options.always_large = dice.percent(50);
  }
  return make_jit_engine(options);
}

int run(const Settings& settings) {
  const bool with_gpu = std::ranges::count(settings.engines, "gpu") > 0;
  const std::unique_ptr<Engine> interp = make_reference_engine();
  const std::unique_ptr<Engine> exact = make_reference_engine(Arithmetic::Exact);
  const std::unique_ptr<Engine> gpu =
      with_gpu ? make_gpu_engine(settings.device, Arithmetic::R700) : nullptr;

  std::uint64_t tried = 0, failures = 0;
  for (; tried < settings.count && failures < settings.max_failures; ++tried) {
    Case trial = generate(settings.seed + tried, with_gpu ? Order::Any : Order::Lockstep);
    if (settings.verbose)
      fmt::print(stderr, "seed {}\n", trial.seed);
    if (settings.print)
      fmt::print("// seed {}\n{}\n", trial.seed, to_string(trial.program));
    std::fflush(stdout);

    const std::unique_ptr<Engine> sim = make_sim(settings, trial.seed);
    const std::map<std::string, Engine*> by_name{
        {"sim", sim.get()}, {"interp", interp.get()}, {"gpu", gpu.get()}, {"exact", exact.get()}};
    std::vector<Engine*> engines;
    engines.reserve(settings.engines.size());
    for (const std::string& name : settings.engines)
      engines.push_back(by_name.at(name));
    if (std::optional<Failure> failure = run_trial(trial, to_string(trial.program), engines)) {
      ++failures;
      shrink(trial, *failure, engines);
      fmt::print("seed {} fails: {}\n\n{}\n", trial.seed, failure->description,
                 to_string(trial.program));
    }
  }
  fmt::print("{} of {} kernels from seed {} agree{}\n", tried - failures, tried, settings.seed,
             gpu ? ", with " + gpu->describe() : "");
  return failures > 0 ? 1 : 0;
}

} // namespace
} // namespace brooksim::fuzz

int main(int argc, char** argv) try {
  brooksim::fuzz::Settings settings;
  CLI::App app("Runs random kernels on several engines, and shrinks any that disagree.");
  app.add_option("--engines", settings.engines, "The first is believed (default interp,sim)")
      ->delimiter(',')
      ->check(CLI::IsMember({"sim", "interp", "gpu", "exact"}));
  app.add_option("--seed", settings.seed, "Of the first kernel; the others count up from it");
  app.add_option("--count", settings.count, "Kernels to run");
  app.add_option("--device", settings.device, "For gpu: gpu, cpu or an index");
  app.add_option("--cpu", settings.cpu, "For sim: the CPU to compile for, such as x86-64-v3");
  app.add_option("--max-failures", settings.max_failures, "Stop after this many");
  app.add_flag("--print", settings.print, "Print each kernel before it runs");
  app.add_flag("--verbose", settings.verbose, "Print each seed, to find one that crashes");
  CLI11_PARSE(app, argc, argv);
  return brooksim::fuzz::run(settings);
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 2;
}
