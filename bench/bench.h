// The parts of the benchmark. Each checks its results, then times, then prints a Markdown table.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace brooksim::bench {

struct BenchmarkProgram;
struct Workload;

struct Settings {
  unsigned threads;
  bool check_only = false;    ///< Small sizes, and no timing.
  bool reference = false;     ///< Ask the reference engine at full size too, which takes minutes.
  bool quick = false;         ///< Leave out OpenCL, which is slow.
  std::string cpu;            ///< As for JitOptions. It chooses the peers too.
  std::filesystem::path brcc; ///< AMD's compiler, if there is one.
  std::vector<std::string> programs; ///< Empty for all.
};

void compare_kernels(const Settings& settings);
void compare_with_il(const Settings& settings);
void measure_scaling(const Settings& settings);
void measure_bandwidth(const Settings& settings);
void measure_overheads(const Settings& settings);
void compare_host_loops(const Settings& settings);
void compare_with_card(const Settings& settings);
void measure_compile_time(const Settings& settings);
void measure_profiling(const Settings& settings);
void compare_sanitizers(const Settings& settings);

// What they share.

/// bench, and the `brooksim` command of this build.
std::filesystem::path bench_folder();
std::string brooksim_command();

/// Of the programs that the settings name.
void for_each_workload(const Settings& settings,
                       const std::function<void(const BenchmarkProgram&, const Workload&)>& visit);

double seconds_of(const std::function<void()>& work);

double median(std::vector<double> values);

/// The median of so many runs or more, which go on for `at_least` seconds.
double median_seconds(const std::function<void()>& work, double at_least = 0.3,
                      std::size_t runs = 5);

} // namespace brooksim::bench
