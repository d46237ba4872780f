// The programs on the fast engine, beside ISPC, C++ and OpenCL.

#include "bench/bench.h"
#include "bench/results.h"

#include <fmt/format.h>

#include <algorithm>

namespace brooksim::bench {
namespace {

/// The speed of a shared machine drifts, so the sides take turns.
constexpr int contest_turns = 5;
constexpr double seconds_a_contest_turn = 0.04;

/// In seconds; infinite for a side that did not run.
struct Times {
  double sim = HUGE_VAL, ispc = HUGE_VAL, cpp = HUGE_VAL, opencl = HUGE_VAL;

  double best_peer() const { return std::min({ispc, cpp, opencl}); }
};

/// Checks one program on each side, and times it.
class Contest {
public:
  Contest(const Settings& settings, const BenchmarkProgram& program, const Workload& work)
      : settings_(settings), program_(program), work_(work), ispc_(ispc_peers(settings.cpu)),
        cpp_(cpp_peer(settings.cpu)) {
    work.expect();
    for (const Array* array : work.results)
      wanted_[array].assign(array->scalars.begin(), array->scalars.end());
    for (const Peer& peer : ispc_)
      check(peer);
    check(cpp_);
    if (!settings.check_only && !settings.reference)
      return;
    BrookHost host(program.source("br"), {.engine = EngineKind::Interp});
    work.brook(host);
    for (const Array* array : work.results)
      reference_[array] = host.fetch(*array);
  }

  Times run(unsigned threads, bool with_opencl) const {
    BrookHost host(program_.source("br"), {.cpu = settings_.cpu, .threads = threads});
    work_.brook(host);
    check(host);
    Times times;
    if (with_opencl)
      times.opencl = opencl();
    if (settings_.check_only)
      return times;

    median_seconds([&] { work_.brook(host); },
                   0.05); // A kernel that keeps running is compiled again.
    std::vector<double> sim, cpp;
    std::vector<std::vector<double>> ispc(ispc_.size());
    const auto time = [&](const Peer& peer, std::vector<double>& turns) {
      with_threads(threads, [&] { turns.push_back(turn([&] { work_.peer(peer); })); });
    };
    for (int round = 0; round < contest_turns; ++round) {
      // The peers share their arrays, and a server's last cache takes many runs to settle on them.
      // An untimed turn on each copy keeps that from favouring whichever side comes last.
      turn([&] { work_.brook(host); });
      sim.push_back(turn([&] { work_.brook(host); }));
      with_threads(threads, [&] { turn([&] { work_.peer(cpp_); }); });
      for (std::size_t i = 0; i < ispc_.size(); ++i)
        time(ispc_[i], ispc[i]);
      time(cpp_, cpp);
    }
    check(host);
    times.sim = median(sim);
    times.cpp = median(cpp);
    for (const std::vector<double>& turns : ispc)
      times.ispc = std::min(times.ispc, median(turns));
    return times;
  }

private:
  static double turn(const std::function<void()>& work) {
    return median_seconds(work, seconds_a_contest_turn, 1);
  }

  void check(const Peer& peer) const {
    for (const Array* array : work_.results)
      std::ranges::fill(array->scalars, NAN);
    work_.peer(peer);
    for (const auto& [array, wanted] : wanted_)
      check_result(program_, work_, *array, array->scalars, wanted, peer.name());
  }

  void check(BrookHost& host) const {
    for (const auto& [array, wanted] : wanted_)
      check_result(program_, work_, *array, host.fetch(*array), wanted, "sim");
    for (const auto& [array, wanted] : reference_)
      if (!std::ranges::equal(host.fetch(*array), wanted, same_bits))
        throw Error(fmt::format("{}: sim and interp give different bits", program_.name));
  }

  double opencl() const {
    OpenClHost host(program_.source("cl"));
    work_.opencl(host);
    for (const auto& [array, wanted] : wanted_)
      check_result(program_, work_, *array, host.fetch(*array), wanted, "OpenCL");
    const auto run = [&] {
      work_.opencl(host);
      host.finish();
    };
    return settings_.check_only ? 0
                                : median_seconds(run, contest_turns * seconds_a_contest_turn, 3);
  }

  const Settings& settings_;
  const BenchmarkProgram& program_;
  const Workload& work_;
  const std::vector<Peer> ispc_;
  const Peer cpp_;
  std::map<const Array*, std::vector<float>> wanted_, reference_;
};

/// A table of times, and of how many times as fast as each peer `sim` is.
class Scoreboard {
public:
  explicit Scoreboard(unsigned threads)
      : text_(fmt::format("\nOn {} thread{}:\n\n| Program | Size | sim, ms | ISPC | C++ | OpenCL | "
                          "ISPC / sim | C++ / sim | OpenCL / sim | Best / sim |\n"
                          "|---|---|--:|--:|--:|--:|--:|--:|--:|--:|\n",
                          threads, threads == 1 ? "" : "s")) {}

  void add(const BenchmarkProgram& program, const Workload& work, const Times& times) {
    text_ += fmt::format("| {} | {} |", program.name, work.size);
    for (const double seconds : {times.sim, times.ispc, times.cpp, times.opencl})
      add_cell(1e3 * seconds);
    const std::array peers{times.ispc, times.cpp, times.opencl, times.best_peer()};
    for (std::size_t i = 0; i < peers.size(); ++i)
      add_cell(means_[i].add(peers[i] / times.sim));
    text_ += '\n';
  }

  void print() {
    text_ += "| Geometric mean | | | | | |";
    for (const GeometricMean& mean : means_)
      add_cell(mean.value());
    fmt::print("{}\n", text_);
  }

private:
  void add_cell(double number) {
    text_ += std::isfinite(number) ? fmt::format(" {:.2f} |", number) : " |";
  }

  std::string text_;
  std::array<GeometricMean, 4> means_;
};

} // namespace

void compare_kernels(const Settings& settings) {
  if (!settings.quick)
    fmt::print("OpenCL: {}\n", OpenClHost::describe_device());
  if (ispc_peers(settings.cpu).empty())
    fmt::print(
        "ISPC is left out: it needs AVX2, and `ispc` on the PATH when the build is configured.\n");
  Scoreboard alone(1), together(settings.threads);
  for_each_workload(settings, [&](const BenchmarkProgram& program, const Workload& work) {
    const Contest contest(settings, program, work);
    together.add(program, work, contest.run(settings.threads, !settings.quick));
    if (settings.threads > 1) // OpenCL's threads are set once for a process.
      alone.add(program, work, contest.run(1, false));
    if (settings.check_only)
      fmt::print("{}: all agree\n", program.name);
  });
  if (settings.check_only)
    return;
  if (settings.threads > 1)
    alone.print();
  together.print();
}

} // namespace brooksim::bench
