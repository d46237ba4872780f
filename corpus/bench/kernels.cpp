// The twelve programs on the fast engine, on OpenCL and in C++, side by side; and the two that only
// move data, beside the speed of the memory.

#include "corpus/bench/bench.h"
#include "corpus/bench/native.h"
#include "corpus/bench/results.h"
#include "sim/runtime/host_engine.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

namespace brooksim::bench {
namespace {

/// Runs and checks one program on each side. The times are in seconds, and 0 if only checking.
class Contest {
public:
  Contest(const Settings& settings, const Program& program, const Workload& work)
      : settings_(settings), program_(program), work_(work) {
    work.native();
  }

  /// From now on the fast engine must give the reference engine's bits.
  void consult_reference() {
    BrookHost host(program_.source("br"), {.engine = EngineKind::Interp});
    work_.brook(host);
    for (const Array* array : work_.results)
      reference_[array] = host.fetch(*array);
  }

  double sim(unsigned threads) const {
    BrookHost host(program_.source("br"), {.threads = threads});
    const auto check = [&] {
      check_results(program_, work_, host, "sim");
      for (const auto& [array, wanted] : reference_)
        if (!std::ranges::equal(host.fetch(*array), wanted, same_bits))
          throw Error(fmt::format("{}: sim and interp give different bits", program_.name));
    };
    work_.brook(host);
    check();
    const double seconds = time([&] { work_.brook(host); });
    check(); // A kernel that keeps running may be compiled again.
    return seconds;
  }

  double opencl() const {
    OpenClHost host(program_.source("cl"));
    work_.opencl(host);
    check_results(program_, work_, host, "OpenCL");
    return time([&] {
      work_.opencl(host);
      host.finish();
    });
  }

  double native(unsigned threads) const {
    double seconds = 0;
    native::with_threads(threads, [&] { seconds = time(work_.native); });
    return seconds;
  }

private:
  double time(const std::function<void()>& run) const {
    return settings_.check_only ? 0 : median_seconds(run);
  }

  const Settings& settings_;
  const Program& program_;
  const Workload& work_;
  std::map<const Array*, std::vector<float>> reference_;
};

void time_sim_alone(const Settings& settings) {
  fmt::print("| Program | sim, ms |\n|---|--:|\n");
  for_each_workload(settings, [&](const Program& program, const Workload& work) {
    fmt::print("| {} | {:.3f} |\n", program.name,
               1e3 * Contest(settings, program, work).sim(settings.threads));
  });
}

/// The programs on which AMD's CPU back end has been compared with plain one-thread C++.
bool is_classic(std::string_view name) {
  return name == "saxpy" || name == "sum" || name == "matmul" || name == "mandelbrot" ||
         name == "black_scholes";
}

struct Bandwidth {
  double reading, streaming; ///< In bytes a second. The second is for reads and writes together.
};

/// The best of several plain loops, over memory of the kind that holds streams.
Bandwidth memory_bandwidth(unsigned threads) {
  const Numeric format{Scalar::Float, 4};
  const HostBuffer x(format, {4096, 4096, 1}), y(format, x.extent), result(format, x.extent);
  const std::size_t bytes = x.size_in_bytes();
  const auto floats = [](const HostBuffer& buffer) {
    return reinterpret_cast<float*>(buffer.data());
  };
  Bandwidth found{};
  native::with_threads(threads, [&] {
    std::memset(x.data(), 1, bytes);
    std::memset(y.data(), 1, bytes);
    const auto* words = reinterpret_cast<const std::uint64_t*>(x.data());
    found.reading = bytes / median_seconds([&] { native::read(bytes / 8, words); });
    const double copy = median_seconds([&] { native::copy(bytes, x.data(), result.data()); });
    const double triad =
        median_seconds([&] { native::saxpy(bytes / 4, 3, floats(x), floats(y), floats(result)); });
    found.streaming = std::max(2 * bytes / copy, 3 * bytes / triad);
  });
  return found;
}

} // namespace

void compare_kernels(const Settings& settings) {
  if (settings.quick)
    return time_sim_alone(settings);
  fmt::print("OpenCL: {}\n\n", OpenClHost::describe_device());
  if (!settings.check_only)
    fmt::print("| Program | Size | sim, ms | OpenCL | C++ | sim, 1 thread | C++, 1 thread "
               "| OpenCL / sim | C++ / sim |\n|---|---|--:|--:|--:|--:|--:|--:|--:|\n");
  GeometricMean over_opencl, over_native, classic, classic_alone;
  for_each_workload(settings, [&](const Program& program, const Workload& work) {
    Contest contest(settings, program, work);
    if (settings.check_only || settings.reference)
      contest.consult_reference();
    const double sim = contest.sim(settings.threads), sim_alone = contest.sim(1);
    const double opencl = contest.opencl();
    if (settings.check_only)
      return fmt::print("{}: all agree\n", program.name);

    const double native = contest.native(settings.threads), native_alone = contest.native(1);
    fmt::print("| {} | {} | {:.2f} | {:.2f} | {:.2f} | {:.2f} | {:.2f} | {:.1f} | {:.1f} |\n",
               program.name, work.size, 1e3 * sim, 1e3 * opencl, 1e3 * native, 1e3 * sim_alone,
               1e3 * native_alone, over_opencl.add(opencl / sim), over_native.add(native / sim));
    if (is_classic(program.name)) {
      classic.add(native_alone / sim);
      classic_alone.add(native_alone / sim_alone);
    }
  });
  if (over_opencl.count > 1)
    fmt::print("| Geometric mean | | | | | | | {:.1f} | {:.1f} |\n", over_opencl.value(),
               over_native.value());
  if (classic.count == 5)
    fmt::print("\nOn saxpy, sum, matmul, mandelbrot and black_scholes, sim is {:.1f} times as fast "
               "as one thread of C++ ({:.1f} times on one thread).\n",
               classic.value(), classic_alone.value());
}

void measure_bandwidth(const Settings& settings) {
  if (settings.check_only)
    return;
  fmt::print("| Program | Size | sim, GB/s | Memory, GB/s | Share |\n|---|---|--:|--:|--:|\n");
  const auto measure = [&](std::string_view name, std::uint32_t n, double bytes_each,
                           double Bandwidth::* kind) {
    const Program& program = *std::ranges::find(all_programs(), name, &Program::name);
    program.prepare(n, [&](const Workload& work) {
      // Other tenants of a machine take a varying share, so the two take turns and keep their best.
      const Contest contest(settings, program, work);
      double rate = 0, peak = 0;
      for (int turn = 0; turn < 3; ++turn) {
        peak = std::max(peak, memory_bandwidth(settings.threads).*kind);
        rate = std::max(rate, bytes_each * n * n / contest.sim(settings.threads));
      }
      fmt::print("| {} | {} | {:.1f} | {:.1f} | {:.0f}% |\n", name, work.size, rate / 1e9,
                 peak / 1e9, 100 * rate / peak);
    });
  };
  measure("saxpy", 4096, 48, &Bandwidth::streaming);
  measure("sum", 8192, 4, &Bandwidth::reading);
}

} // namespace brooksim::bench
