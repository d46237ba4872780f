// The parts of the benchmark. Each checks its results, then times, then prints a Markdown table.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace brooksim::bench {

struct Program;
struct Workload;

struct Settings {
  unsigned threads;
  bool check_only = false; ///< Small sizes, and no timing.
  bool reference = false;  ///< Ask the reference engine at full size too, which takes minutes.
  bool quick = false;      ///< Only the fast engine, checked against the C++.
  std::vector<std::string> programs; ///< Of the twelve; empty for all.
};

void compare_kernels(const Settings& settings);
void measure_scaling(const Settings& settings);
void measure_bandwidth(const Settings& settings);
void measure_overheads(const Settings& settings);
void compare_host_loops(const Settings& settings);
void compare_sanitizers(const Settings& settings);

// What they share.

/// corpus/bench, and the `brooksim` command of this build.
std::filesystem::path bench_folder();
std::string brooksim_command();

/// Of the programs that the settings name.
void for_each_workload(const Settings& settings,
                       const std::function<void(const Program&, const Workload&)>& visit);

double seconds_of(const std::function<void()>& work);

double median(std::vector<double> values);

/// The median of five runs or more, which go on for `at_least` seconds.
double median_seconds(const std::function<void()>& work, double at_least = 0.3);

} // namespace brooksim::bench
