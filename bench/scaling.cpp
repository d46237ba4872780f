// How much faster the programs run on all threads than on one, beside what the machine gives to
// threads that never wait for each other.

#include "bench/bench.h"
#include "bench/results.h"

#include <fmt/format.h>

#include <deque>
#include <latch>
#include <numeric>
#include <thread>

namespace brooksim::bench {
namespace {

/// The speed of a shared machine drifts, so the sides take many short turns.
constexpr int rounds = 15;
constexpr double seconds_a_turn = 0.03;

double runs_a_second(const Workload& work, BrookHost& host) {
  return 1 / median_seconds([&] { work.brook(host); }, seconds_a_turn);
}

/// Of all the hosts together, each on a thread of its own. None rests while another is timed.
double runs_a_second(const Workload& work, std::deque<BrookHost>& hosts) {
  std::vector<double> rates(hosts.size());
  std::latch started(std::ssize(hosts)), timed(std::ssize(hosts));
  std::vector<std::jthread> threads(hosts.size());
  for (std::size_t i = 0; i < hosts.size(); ++i)
    threads[i] = std::jthread([&, i] {
      started.arrive_and_wait();
      rates[i] = runs_a_second(work, hosts[i]);
      for (timed.count_down(); !timed.try_wait();)
        work.brook(hosts[i]);
    });
  threads.clear();
  return std::reduce(rates.begin(), rates.end());
}

void measure_program(const BenchmarkProgram& program, const Workload& work, unsigned threads) {
  work.expect();
  const auto warm_up = [&](BrookHost& host) {
    runs_a_second(work, host); // Long enough for a hot kernel to be compiled again.
    check_results(program, work, host, "sim");
  };
  BrookHost shared(program.source("br"), {.threads = threads});
  warm_up(shared);
  std::deque<BrookHost> copies;
  while (copies.size() < threads)
    warm_up(copies.emplace_back(program.source("br"), Options{.threads = 1}));

  std::vector<double> speedups, machine;
  for (int round = 0; round < rounds; ++round) {
    const double alone = runs_a_second(work, copies[round % threads]);
    speedups.push_back(runs_a_second(work, shared) / alone);
    machine.push_back(runs_a_second(work, copies) / alone);
  }
  std::ranges::sort(speedups);
  fmt::print("| {} | {:.1f} | {:.1f} to {:.1f} | {:.1f} |\n", program.name, median(speedups),
             speedups[rounds / 4], speedups[rounds - 1 - rounds / 4], median(machine));
}

} // namespace

void measure_scaling(const Settings& settings) {
  if (settings.check_only)
    return;
  fmt::print("| Program | Speed-up | Middle half of the rounds | Independent copies |\n"
             "|---|--:|--:|--:|\n");
  for_each_workload(settings, [&](const BenchmarkProgram& program, const Workload& work) {
    measure_program(program, work, settings.threads);
  });
}

} // namespace brooksim::bench
