// random_kernels: runs seeded random kernels on several engines, and shrinks any that disagree.
//
//   random_kernels --engines interp,sim --seed 1 --count 10000
//   random_kernels --engines sim,gpu --device cpu --count 20
//   random_kernels --brcc SDK/bin/brcc --count 200
//   random_kernels --il --count 5000
//
// The engine `exact` is there to disagree, and so to show that a failure is found and shrunk. A run
// of 500 kernels or more also fails if it never wrote some construct, or took some path of `sim`.
//
// With --brcc, AMD's compiler is believed instead, and only the first engine runs: see oracle.h.
// With --il, that engine runs each kernel from source and from the IL that we emit.
#include "base/diagnostic.h"
#include "base/files.h"
#include "gpu/gpu_engine.h"
#include "interp/kernel/reference_engine.h"
#include "sim/device/varied_engine.h"
#include "sim/jit/jit_engine.h"
#include "sim/jit/target.h"
#include "tests/random/dice.h"
#include "tests/random/oracle.h"
#include "tests/random/round_trip.h"

#include <CLI/CLI.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdlib>
#include <map>

namespace brooksim::fuzz {
namespace {

struct Settings {
  std::vector<std::string> engines{"interp", "sim"};
  std::string device = "gpu", cpu;
  std::filesystem::path brcc, file;
  std::uint64_t seed = 1, count = 100;
  unsigned max_failures = 3;
  bool il = false, varied = false, print = false, verbose = false, shrinks = true;
};

/// So many kernels contain every construct and take every path, unless something is amiss.
constexpr std::uint64_t kernels_to_reach_all = 1000;
constexpr std::uint64_t kernels_to_reach_all_calls = 100;

/// What the fast engine would choose by itself is left to it for a third of the seeds. Counting
/// changes the code, so only half of them count.
std::unique_ptr<Engine> make_sim(const Settings& settings, std::uint64_t seed,
                                 jit::PathCounts& paths) {
  Dice dice(~seed);
  JitOptions options{.threads = dice.pick({1U, 2U, 2U, 3U}),
                     .disk_cache = false,
                     .cpu = settings.cpu,
                     .paths = dice.percent(50) ? &paths : nullptr};
  if (dice.percent(67)) {
    options.vectors = dice.pick({1U, 2U, 4U});
    options.always_large = dice.percent(70);
    options.always_long = dice.percent(15);
    options.always_refines = dice.percent(70);
  }
  return make_jit_engine(options);
}

bool is_available(jit::Path path, const jit::Target& target) {
  const bool has_avx =
      target.vectors == jit::VectorSet::Avx2 || target.vectors == jit::VectorSet::Avx512;
  if (path == jit::Path::Extremum)
    return target.vectors == jit::VectorSet::Avx512;
  if (path == jit::Path::RefinedQuotient || path == jit::Path::RefinementFailed)
    return target.has_fused_multiply_add();
  return has_avx || path != jit::Path::WindowLoad;
}

/// Prints how often each path was taken, and returns what was never reached.
std::vector<std::string> summarize(const Settings& settings, const Census& census,
                                   jit::PathCounts& paths) {
  std::vector<std::string> missed;
  for (const auto& [construct, count] : census.counts()) {
    if (settings.verbose)
      fmt::print("{:>12}  {}\n", count, construct);
    if (count == 0)
      missed.push_back(construct);
  }
  fmt::print("{} of {} constructs were written\n", census.counts().size() - missed.size(),
             census.counts().size());
  if (std::ranges::count(settings.engines, "sim") == 0)
    return missed;
  for (const jit::Path path : jit::all_paths()) {
    fmt::print("{:>12}  {}\n", paths[path].load(), name(path));
    if (paths[path] == 0 && is_available(path, jit::find_target(settings.cpu)))
      missed.emplace_back(name(path));
  }
  return missed;
}

void announce(const Settings& settings, const Case& trial) {
  if (settings.verbose)
    fmt::print(stderr, "seed {}\n", trial.seed);
  if (settings.print)
    fmt::print("// seed {}\n{}\n", trial.seed, to_string(trial.program));
  std::fflush(stdout);
}

void show_failure(const Settings& settings, Case& trial, Failure& failure, const Attempt& attempt) {
  if (settings.shrinks)
    shrink(trial, failure, attempt);
  fmt::print("seed {} fails: {}\n\n{}\n", trial.seed, failure.description,
             to_string(trial.program));
}

std::unique_ptr<Engine> first_engine(const Settings& settings) {
  const std::string& name = settings.engines.front();
  if (name == "sim")
    return make_jit_engine({.disk_cache = false, .cpu = settings.cpu});
  if (name == "gpu")
    return make_gpu_engine(settings.device, Arithmetic::R700);
  return make_reference_engine(name == "exact" ? Arithmetic::Exact : Arithmetic::R700);
}

/// Only the kernels that brcc accepts count, unless it accepts none of many.
int compare_with_brcc(const Settings& settings) {
  constexpr std::uint64_t patience = 20;
  const std::unique_ptr<Engine> engine = first_engine(settings);
  const Oracle oracle{settings.brcc, *engine};
  Findings findings;
  std::uint64_t tried = 0, accepted = 0, failures = 0;
  for (; accepted < settings.count && failures < settings.max_failures &&
         tried < patience * (accepted + 1);
       ++tried) {
    Case trial = generate_for_brcc(settings.seed + tried);
    if (!settings.file.empty())
      trial.program = {.text = read_file(settings.file)};
    announce(settings, trial);
    std::optional<Failure> failure = oracle.consult(trial, to_string(trial.program), &findings);
    if (failure && failure->kind == Failure::Kind::Unfit) {
      if (settings.verbose)
        fmt::print("seed {}: {}\n", trial.seed, failure->description);
      continue;
    }
    ++accepted;
    if (failure) {
      ++failures;
      show_failure(settings, trial, *failure,
                   [&](const std::string& source) { return oracle.consult(trial, source); });
    }
  }
  for (const auto& [what, count] : findings.counts)
    fmt::print("{:>12}  {}\n", count, what);
  for (const auto& [quirk, seed] : findings.witnesses)
    fmt::print("seed {} agrees only with the quirk {}\n", seed, describe(quirk).name);
  fmt::print("{} of {} kernels that brcc accepts agree, from seeds {} to {}\n", accepted - failures,
             accepted, settings.seed, settings.seed + tried - 1);
  return failures > 0 || accepted < settings.count ? 1 : 0;
}

/// Only the kernels that can be compared count. A long run must also meet every kind of call.
int compare_with_own_il(const Settings& settings) {
  const std::unique_ptr<Engine> engine = first_engine(settings);
  Counts counts;
  std::uint64_t tried = 0, compared = 0, failures = 0;
  for (; compared < settings.count && failures < settings.max_failures; ++tried) {
    Case trial = generate_for_il(settings.seed + tried);
    announce(settings, trial);
    std::optional<Failure> failure = round_trip(*engine, trial, to_string(trial.program), &counts);
    if (failure && failure->kind == Failure::Kind::Unfit) {
      ++counts["passed over, since " + failure->description];
      continue;
    }
    ++compared;
    if (failure) {
      ++failures;
      show_failure(settings, trial, *failure,
                   [&](const std::string& source) { return round_trip(*engine, trial, source); });
    }
  }
  bool falls_short = false;
  for (const auto& [what, count] : counts) {
    fmt::print("{:>12}  {}\n", count, what);
    falls_short = falls_short || (count == 0 && compared >= kernels_to_reach_all_calls);
  }
  fmt::print("{} of {} kernels agree with their IL, from seeds {} to {}\n", compared - failures,
             compared, settings.seed, settings.seed + tried - 1);
  return failures > 0 || falls_short ? 1 : 0;
}

int compare_engines(const Settings& settings) {
  const bool with_gpu = std::ranges::count(settings.engines, "gpu") > 0;
  const std::unique_ptr<Engine> exact = make_reference_engine(Arithmetic::Exact);
  const std::unique_ptr<Engine> gpu =
      with_gpu ? make_gpu_engine(settings.device, Arithmetic::R700) : nullptr;

  Census census;
  jit::PathCounts paths;
  std::uint64_t tried = 0, failures = 0;
  for (; tried < settings.count && failures < settings.max_failures; ++tried) {
    Case trial = generate(settings.seed + tried, with_gpu ? Order::Any : Order::Lockstep);
    announce(settings, trial);

    const auto as_asked = [&](std::unique_ptr<Engine> engine) {
      return settings.varied ? make_varied_engine(std::move(engine), trial.seed)
                             : std::move(engine);
    };
    const std::unique_ptr<Engine> sim = as_asked(make_sim(settings, trial.seed, paths));
    const std::unique_ptr<Engine> interp = as_asked(make_reference_engine());
    const std::map<std::string, Engine*> by_name{
        {"sim", sim.get()}, {"interp", interp.get()}, {"gpu", gpu.get()}, {"exact", exact.get()}};
    std::vector<Engine*> engines;
    engines.reserve(settings.engines.size());
    for (const std::string& name : settings.engines)
      engines.push_back(by_name.at(name));
    if (std::optional<Failure> failure =
            run_trial(trial, to_string(trial.program), engines, &census)) {
      ++failures;
      show_failure(settings, trial, *failure,
                   [&](const std::string& source) { return run_trial(trial, source, engines); });
    }
  }
  const std::vector<std::string> missed = summarize(settings, census, paths);
  // On a GPU no instances race, so the paths that order them are not taken.
  const bool falls_short =
      tried >= kernels_to_reach_all && !with_gpu && !settings.varied && !missed.empty();
  if (falls_short)
    fmt::print("never reached: {}\n", fmt::join(missed, "; "));
  fmt::print("{} of {} kernels from seed {} agree{}\n", tried - failures, tried, settings.seed,
             gpu ? ", with " + gpu->describe() : "");
  return failures > 0 || falls_short ? 1 : 0;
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
  CLI::Option* brcc = app.add_option("--brcc", settings.brcc,
                                     "Compare with the IL of this copy of AMD's brcc 1.4.1")
                          ->check(CLI::ExistingFile);
  app.add_option("--file", settings.file, "Run its last kernel, named test, on each seed's data")
      ->needs(brcc);
  app.add_flag("--il", settings.il, "Compare with the IL that we emit")->excludes(brcc);
  app.add_flag("--varied", settings.varied,
               "Give sim and interp the arithmetic that each seed varies");
  app.add_flag("!--no-shrink", settings.shrinks, "Show a failing kernel as it is");
  app.add_option("--max-failures", settings.max_failures, "Stop after this many");
  app.add_flag("--print", settings.print, "Print each kernel before it runs");
  app.add_flag("--verbose", settings.verbose,
               "Print each seed as it runs, and each construct's count");
  CLI11_PARSE(app, argc, argv);
  setenv("BROOKSIM_VERIFY", "1", /*overwrite=*/1); // However it is started.
  if (settings.il)
    return brooksim::fuzz::compare_with_own_il(settings);
  return settings.brcc.empty() ? brooksim::fuzz::compare_engines(settings)
                               : brooksim::fuzz::compare_with_brcc(settings);
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 2;
}
