// What a program pays besides its kernels' work: launching, starting, compiling and memory.

#include "corpus/bench/bench.h"
#include "corpus/bench/hosts.h"
#include "grammar/files.h"
#include "sdk/process.h"

#include <fmt/core.h>
#include <unistd.h>

#include <bit>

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
  Array a({Scalar::Float}, {16}), c = a;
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

struct HashProgram {
  std::string source, output;
};

/// A kernel of `lines` rounds like those of MD5, one to a line, and a host that calls it once.
HashProgram hash_program(unsigned lines) {
  std::array<std::uint32_t, 4> state{1, 2, 3, 4};
  const std::uint32_t word = 5;
  std::string rounds;
  for (std::uint32_t line = 0, constant = 1; line < lines; ++line) {
    constant = constant * 1664525 + 1013904223;
    const int shift = static_cast<int>(constant >> 28) + 4;
    const auto name = [&](unsigned i) { return "abcd"[(3 * line + i) % 4]; };
    const auto value = [&](unsigned i) -> std::uint32_t& { return state[(3 * line + i) % 4]; };
    rounds += fmt::format("    t = {0} + (({1} & {2}) | (~{1} & {3})) + word + {4}u; "
                          "{0} = {1} + ((t << {5}u) | (t >> {6}u));\n",
                          name(0), name(1), name(2), name(3), constant, shift, 32 - shift);
    const std::uint32_t mixed = (value(1) & value(2)) | (~value(1) & value(3));
    value(0) = value(1) + std::rotl(value(0) + mixed + word + constant, shift);
  }
  return {fmt::format(R"(#include <stdio.h>
kernel void hash(uint word<>, out uint digest<>) {{
    uint a = 1u, b = 2u, c = 3u, d = 4u, t;
{}    digest = a ^ b ^ c ^ d;
}}
int main(void) {{
    unsigned number = {};
    uint word<1>;
    uint digest<1>;
    streamRead(word, &number);
    hash(word, digest);
    streamWrite(digest, &number);
    printf("%u\n", number);
    return 0;
}}
)",
                      rounds, word),
          fmt::format("{}\n", state[0] ^ state[1] ^ state[2] ^ state[3])};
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

  for (const unsigned lines : settings.check_only ? std::array{40, 400} : std::array{4000, 40000}) {
    const HashProgram program = hash_program(lines);
    const std::string file = runner.folder / "hash.br";
    write_file_atomically(file, program.source);
    const double seconds = seconds_of([&] { runner.cold().run({file}, program.output); });
    row(fmt::format("A hash kernel of {} lines from start to exit, with an empty cache", lines),
        fmt::format("{:.2f} s", seconds));
  }

  const unsigned side = settings.check_only ? 64 : 8192;
  const std::string kibibytes =
      runner.run({bench_folder() / "large.br", fmt::format("-DSIDE={}", side), "--threads",
                  std::to_string(settings.threads)},
                 fmt::format("{} 1\n", side - 1));
  row(fmt::format("Peak memory of large.br, whose own data is {:.0f} MB", 16e-6 * side * side),
      fmt::format("{:.0f} MB", std::stod(kibibytes) * 1024 / 1e6));
}

} // namespace brooksim::bench
