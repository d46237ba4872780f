// Kernels that are slow to compile: how soon a small launch ends, and how compiling grows with
// size.

#include "base/files.h"
#include "base/process.h"
#include "base/temporary_folder.h"
#include "bench/bench.h"
#include "grammar/brook/module.h"
#include "sim/jit/jit_engine.h"
#include "sim/lower/brook/lower.h"

#include <fmt/format.h>

namespace brooksim::bench {
namespace {

std::string for_each_number(unsigned count, const std::function<std::string(unsigned)>& line) {
  std::string text;
  for (unsigned i = 0; i < count; ++i)
    text += line(i);
  return text;
}

/// Rounds like those of MD5, one to a line.
std::string long_kernel(unsigned lines) {
  std::uint32_t constant = 1;
  const auto round = [&](unsigned line) {
    constant = constant * 1664525 + 1013904223;
    const unsigned shift = (constant >> 28) + 4;
    const auto name = [&](unsigned i) { return "abcd"[(3 * line + i) % 4]; };
    return fmt::format("t = {0} + (({1} & {2}) | (~{1} & {3})) + x + {4}u; {0} = {1} + ((t << "
                       "{5}u) | (t >> {6}u));\n",
                       name(0), name(1), name(2), name(3), constant, shift, 32 - shift);
  };
  return fmt::format("kernel void k(uint x<>, out uint o<>) {{\nuint a = 1u, b = 2u, c = 3u, d = "
                     "4u, t;\n{}o = a ^ b ^ c ^ d;\n}}\n",
                     for_each_number(lines, round));
}

std::string wide_kernel(unsigned outputs) {
  return fmt::format(
      "kernel void k(float x<>{}) {{\n{}}}\n",
      for_each_number(outputs, [](unsigned i) { return fmt::format(", out float o{}<>", i); }),
      for_each_number(outputs, [](unsigned i) { return fmt::format("o{0} = x * {0}.5f;\n", i); }));
}

/// A loop that carries so many variables, and may break after changing each.
std::string branchy_kernel(unsigned breaks) {
  return fmt::format(
      "kernel void k(float x<>, out float o<>) {{\nint i;\n{}for (i = 0; i < (int)x; i++) "
      "{{\n{}}}\no = 0.0f;\n{}}}\n",
      for_each_number(breaks,
                      [](unsigned i) { return fmt::format("float v{0} = x + {0}.0f;\n", i); }),
      for_each_number(breaks,
                      [&](unsigned i) {
                        return fmt::format("v{0} += v{1}; if (v{0} > 1e9f) break;\n", i,
                                           (i + 1) % breaks);
                      }),
      for_each_number(breaks, [](unsigned i) { return fmt::format("o += v{};\n", i); }));
}

/// Short loops, one after another.
std::string looping_kernel(unsigned loops) {
  return fmt::format("kernel void k(float x<>, out float o<>) {{\nint i;\no = x;\n{}}}\n",
                     for_each_number(loops, [](unsigned i) {
                       return fmt::format(
                           "for (i = 0; i < (int)x % 3; i++) o = o * 0.5f + {}.0f;\n", i);
                     }));
}

/// A search that may end after each gather.
std::string gathering_kernel(unsigned gathers) {
  return fmt::format(
      "kernel void k(float x[][], out float o<>) {{\nint2 p = instance().xy;\no = 0.0f;\n{}}}\n",
      for_each_number(gathers, [](unsigned i) {
        return fmt::format("o += x[p.y][p.x + {}]; if (o > 1e6f) return;\n", i);
      }));
}

struct Family {
  std::string_view unit;
  std::string (*source)(unsigned size);
  unsigned size;
  unsigned largest; ///< That is compiled in full.
};

constexpr std::array families{Family{"lines of a hash", long_kernel, 4000, 40000},
                              Family{"outputs", wide_kernel, 1000, 1000},
                              Family{"breaks in a loop", branchy_kernel, 200, 2000},
                              Family{"loops", looping_kernel, 1000, 1000},
                              Family{"gathers and returns", gathering_kernel, 1000, 1000}};

/// A whole command, with an empty cache. It prints bits, so that the engines can be compared.
struct TimedCommand {
  double seconds;
  std::string out;
};

TimedCommand time_command(const std::string& source, const std::vector<std::string>& words) {
  const TemporaryFolder folder;
  write_file_atomically(folder.path() / "k.br", source);
  std::vector<std::string> arguments{brooksim_command(), words.front(), folder.path() / "k.br",
                                     "k"};
  arguments.insert(arguments.end(), words.begin() + 1, words.end());
  Outcome outcome;
  const double seconds = seconds_of([&] {
    outcome = run_process({.arguments = arguments,
                           .environment = {{"XDG_CACHE_HOME", folder.path()}},
                           .capture_out = true});
  });
  if (outcome.status != 0)
    throw Error(fmt::format("`brooksim {}` fails on a generated kernel", words.front()));
  return {seconds, outcome.out};
}

/// From the source to the end of a small launch of machine code.
double seconds_to_compile(const std::string& source, const Settings& settings) {
  const auto engine = make_jit_engine({.threads = 1, .disk_cache = false, .cpu = settings.cpu});
  return seconds_of([&] {
    const Module module = compile_module({"k.br", source}, {});
    const core::Kernel kernel = lower(*module.kernels.at(0), {});
    std::vector<std::unique_ptr<Buffer>> owned;
    std::vector<Buffer*> buffers;
    buffers.reserve(kernel.memories.size());
    for (const core::MemoryInfo& memory : kernel.memories)
      buffers.push_back(owned.emplace_back(engine->allocate(memory.format, {64, 1, 1})).get());
    engine->launch({engine->compile(kernel).get(), buffers, {}, {.extent = {64, 1, 1}}});
  });
}

} // namespace

void measure_compile_time(const Settings& settings) {
  const unsigned shrink = settings.check_only ? 20 : 1;
  fmt::print("| A 64x64 launch, from start to exit | `sim`, s | `interp`, s |\n|---|--:|--:|\n");
  for (const auto& [unit, source, size, largest] : families) {
    const TimedCommand sim = time_command(source(size / shrink), {"call", "x=iota:64x64", "--hex"});
    const TimedCommand interp = time_command(
        source(size / shrink), {"call", "x=iota:64x64", "--hex", "--engine", "interp"});
    if (sim.out != interp.out)
      throw Error(fmt::format("{} {}: sim and interp give different bits", size, unit));
    fmt::print("| {} {} | {:.2f} | {:.2f} |\n", size / shrink, unit, sim.seconds, interp.seconds);
  }
  if (settings.check_only)
    return;

  fmt::print("\n| Compiled in full | s | Ten times as many, s | Ratio |\n|---|--:|--:|--:|\n");
  const auto grow = [](const std::string& what, unsigned size,
                       const std::function<double(unsigned)>& seconds) {
    double few = HUGE_VAL, many = HUGE_VAL;
    // The speed of a shared machine drifts, and a short run is likelier to fit in a fast spell. So
    // each turn gives both sizes about the same time.
    for (int turn = 0; turn < 3; ++turn) {
      double ten_times = 0;
      for (int run = 0; run < 10; ++run)
        ten_times += seconds(size);
      few = std::min(few, ten_times / 10);
      many = std::min(many, seconds(10 * size));
    }
    fmt::print("| {} | {:.2f} | {:.2f} | {:.1f} |\n", what, few, many, many / few);
  };
  for (const Family& family : families)
    for (unsigned few = family.size / 10; few < family.largest; few *= 10)
      grow(fmt::format("{} {}", few, family.unit), few,
           [&](unsigned size) { return seconds_to_compile(family.source(size), settings); });
  grow("`analyze` of 400 lines of a hash", 400,
       [](unsigned size) { return time_command(long_kernel(size), {"analyze"}).seconds; });
}

} // namespace brooksim::bench
