// What a program pays besides its kernels' work: launching, starting and memory.

#include "base/process.h"
#include "bench/bench.h"
#include "bench/hosts.h"

#include <fmt/format.h>
#include <unistd.h>

namespace brooksim::bench {
namespace {

namespace fs = std::filesystem;

/// Runs `brooksim run` with a cache of its own.
class Runner {
public:
  Runner() { fs::create_directories(folder); }
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;
  ~Runner() {
    std::error_code ignored;
    fs::remove_all(folder, ignored);
  }

  /// Returns what the program printed after `expected`.
  std::string run(std::vector<std::string> arguments, std::string_view expected) const {
    const std::string file = arguments.front();
    arguments.insert(arguments.begin(), {brooksim_command(), "run"});
    const Outcome outcome =
        run_process({.arguments = std::move(arguments),
                     .environment = {{"XDG_CACHE_HOME", folder / std::to_string(cache_)}},
                     .capture_out = true});
    if (outcome.status != 0 || !outcome.out.starts_with(expected))
      throw Error(fmt::format("{} printed '{}' and not '{}'", file, outcome.out, expected));
    return outcome.out.substr(expected.size());
  }

  Runner& cold() {
    ++cache_;
    return *this;
  }

  const fs::path folder = fs::temp_directory_path() / fmt::format("brooksim-bench-{}", getpid());

private:
  unsigned cache_ = 0;
};

double seconds_per_launch(const Settings& settings) {
  Array a({Scalar::Float}, {16}), c(a.format, a.shape);
  a.scalars.back() = 21;
  a.is_input = true;
  BrookHost host(bench_folder() / "small.br", {.threads = settings.threads});
  const Parameters parameters{&a, &a, &c};
  host.run("add", parameters);
  if (host.fetch(c).back() != 42)
    throw Error("small.br gave a wrong sum");
  constexpr int launches = 1000;
  return median_seconds([&] {
           for (int i = 0; i < launches; ++i)
             host.run("add", parameters);
         }) /
         launches;
}

} // namespace

void measure_overheads(const Settings& settings) {
  Runner runner;
  const auto row = [&](const std::string& what, const std::string& figure) {
    fmt::print("| {} | {} |\n", what, settings.check_only ? "right" : figure);
  };
  const auto milliseconds = [&](const std::function<void()>& work) {
    return fmt::format("{:.0f} ms",
                       1e3 * (settings.check_only ? seconds_of(work) : median_seconds(work)));
  };
  fmt::print("| Overhead | |\n|---|--:|\n");
  row("A launch on 16 elements", fmt::format("{:.2f} us", 1e6 * seconds_per_launch(settings)));

  const std::string small = bench_folder() / "small.br";
  row("small.br from start to exit, with an empty cache",
      milliseconds([&] { runner.cold().run({small}, "198\n"); }));
  row("The same, with its kernel cached", milliseconds([&] { runner.run({small}, "198\n"); }));

  const unsigned side = settings.check_only ? 64 : 8192;
  const std::string kibibytes =
      runner.run({bench_folder() / "large.br", fmt::format("-DSIDE={}", side), "--threads",
                  std::to_string(settings.threads)},
                 fmt::format("{} 1\n", side - 1));
  row(fmt::format("Peak memory of large.br, whose own data is {:.0f} MB", 16e-6 * side * side),
      fmt::format("{:.0f} MB", std::stod(kibibytes) * 1024 / 1e6));
}

} // namespace brooksim::bench
