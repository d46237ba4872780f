// The benchmark's command line. docs/performance.md has its results and method.

#include "bench/bench.h"
#include "bench/programs.h"
#include "sim/jit/jit_engine.h"

#include <fmt/format.h>
#include <getopt.h>
#include <oneapi/tbb/info.h>

#include <algorithm>
#include <chrono>
#include <utility>

namespace brooksim::bench {
namespace {

struct Section {
  std::string_view name;
  void (*run)(const Settings&);
};

constexpr std::array sections{
    Section{"kernels", compare_kernels},     Section{"scaling", measure_scaling},
    Section{"bandwidth", measure_bandwidth}, Section{"overheads", measure_overheads},
    Section{"host", compare_host_loops},     Section{"sanitizer", compare_sanitizers},
    Section{"il", compare_with_il},          Section{"profile", measure_profiling},
    Section{"card", compare_with_card},      Section{"compile", measure_compile_time},
};

[[noreturn]] void refuse(const std::string& why) {
  std::string names;
  for (const Section& section : sections)
    names += fmt::format(" {}", section.name);
  names += "\nprograms:";
  for (const BenchmarkProgram& program : all_programs())
    names += fmt::format(" {}", program.name);
  throw Error(why, "usage: bench [OPTION]... [SECTION | PROGRAM]...\n"
                   "  --threads N  for every side; the default is one a core\n"
                   "  --cpu NAME   the instruction set, such as x86-64-v3, for all but OpenCL\n"
                   "  --check      compare results at small sizes, and time nothing\n"
                   "  --reference  compare with the reference engine at full size too\n"
                   "  --brcc PATH  AMD's compiler, for the section il\n"
                   "  --quick      leave out OpenCL\nsections:" +
                       names);
}

Settings read_options(int count, char** arguments) {
  Settings settings{.threads = static_cast<unsigned>(tbb::info::default_concurrency())};
  constexpr std::array options{option{"threads", required_argument, nullptr, 't'},
                               option{"check", no_argument, nullptr, 'c'},
                               option{"reference", no_argument, nullptr, 'r'},
                               option{"quick", no_argument, nullptr, 'q'},
                               option{"cpu", required_argument, nullptr, 'u'},
                               option{"brcc", required_argument, nullptr, 'b'},
                               option{}};
  for (int key = 0; (key = getopt_long(count, arguments, ":", options.data(), nullptr)) != -1;)
    if (key == 't' && std::strtol(optarg, nullptr, 10) > 0)
      settings.threads = std::strtol(optarg, nullptr, 10);
    else if (key == 'c')
      settings.check_only = true;
    else if (key == 'r')
      settings.reference = true;
    else if (key == 'b')
      settings.brcc = optarg;
    else if (key == 'u')
      settings.cpu = optarg;
    else if (key == 'q')
      settings.quick = true;
    else
      refuse(fmt::format("cannot use '{}'", arguments[optind - 1]));
  return settings;
}

void run_sections(int count, char** arguments) {
  Settings settings = read_options(count, arguments);
  std::vector<std::string> wanted(arguments + optind, arguments + count);
  for (std::string& name : wanted)
    if (std::ranges::count(all_programs(), name, &BenchmarkProgram::name) > 0)
      settings.programs.push_back(std::exchange(name, settings.brcc.empty() ? "kernels" : "il"));
    else if (std::ranges::count(sections, name, &Section::name) == 0)
      refuse(fmt::format("there is no section or program '{}'", name));

  for (const char* limit : {"POCL_MAX_PTHREAD_COUNT", "POCL_CPU_MAX_CU_COUNT"})
    setenv(limit, std::to_string(settings.threads).c_str(), 1);
  setvbuf(stdout, nullptr, _IOLBF, 0);
  fmt::print("{}, {} threads\n", make_jit_engine({.cpu = settings.cpu})->describe(),
             settings.threads);
  for (const Section& section : sections)
    if (wanted.empty() || std::ranges::count(wanted, section.name) > 0) {
      fmt::print("\n## {}\n\n", section.name);
      section.run(settings);
    }
}

} // namespace

std::filesystem::path bench_folder() { return BENCH_FOLDER; }
std::string brooksim_command() { return BROOKSIM_COMMAND; }

void for_each_workload(const Settings& settings,
                       const std::function<void(const BenchmarkProgram&, const Workload&)>& visit) {
  for (const BenchmarkProgram& program : all_programs())
    if (settings.programs.empty() || std::ranges::count(settings.programs, program.name) > 0)
      program.prepare(settings.check_only ? program.small : program.full,
                      [&](const Workload& work) { visit(program, work); });
}

double seconds_of(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

double median_seconds(const std::function<void()>& work, double at_least, std::size_t runs) {
  std::vector<double> times;
  double total = 0;
  while (times.size() < runs || total < at_least)
    total += times.emplace_back(seconds_of(work));
  return median(std::move(times));
}

} // namespace brooksim::bench

int main(int count, char** arguments) try {
  brooksim::bench::run_sections(count, arguments);
} catch (const brooksim::Error& error) {
  report(error);
  return 1;
}
