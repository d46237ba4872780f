// Times the gpu engine beside hand-written OpenCL and the device's own copy, in one run.
//
//   gpu_bench FOLDER [DEVICE [SHRINK]]
//
// FOLDER holds kernels.br and peers.cl. Every side of every array is divided by SHRINK, a power of
// two up to 16. A kernel's results are checked against its peer's before its time is printed.
#include "base/files.h"
#include "gpu/gpu_engine.h"
#include "gpu/queue.h"
#include "grammar/brook/module.h"
#include "sim/lower/brook/lower.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <chrono>
#include <cmath>
#include <functional>
#include <map>
#include <random>

namespace brooksim {
namespace {

using Floats = std::vector<float>;

/// One implementation's best time for a launch, and the last buffer's contents.
struct Run {
  double seconds;
  Floats result;
};

/// The best of 30 calls, or of as many as fit in half a second, but at least two.
double best_time(const std::function<void()>& work) {
  double best = HUGE_VAL, total = 0;
  for (int call = 0; call < 30 && (call < 2 || total < 0.5); ++call) {
    const auto begin = std::chrono::steady_clock::now();
    work();
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - begin;
    best = std::min(best, taken.count());
    total += taken.count();
  }
  return best;
}

/// Buffer i of a kernel starts at element i of these.
std::span<const std::byte> input(const Floats& pool, std::size_t i, std::size_t count) {
  return std::as_bytes(std::span(pool).subspan(i, count));
}

Run run_brook(Engine& engine, const core::Kernel& kernel, std::uint32_t n, const Floats& pool) {
  const std::size_t count = std::size_t{n} * n * kernel.memories.back().format.width;
  std::vector<std::unique_ptr<Buffer>> owned;
  std::vector<Buffer*> buffers;
  for (const core::MemoryInfo& memory : kernel.memories) {
    owned.push_back(engine.allocate(memory.format, {n, n, 1}));
    engine.upload(input(pool, buffers.size(), count), *owned.back());
    buffers.push_back(owned.back().get());
  }
  const auto executable = engine.compile(kernel);
  const std::vector<core::Bits> constants(kernel.constants.size(), n);
  const Launch launch{executable.get(), buffers, constants, {.extent = {n, n, 1}}};
  Run run{best_time([&] { engine.launch(launch); }), Floats(count)};
  engine.download(*buffers.back(), std::as_writable_bytes(std::span(run.result)));
  return run;
}

Run run_peer(opencl::Queue& queue, cl_program program, const core::Kernel& kernel, std::uint32_t n,
             const Floats& pool) {
  const std::size_t count = std::size_t{n} * n * kernel.memories.back().format.width;
  std::vector<opencl::Owned<cl_mem>> owned;
  std::vector<cl_mem> buffers;
  while (buffers.size() < kernel.memories.size()) {
    owned.push_back(queue.allocate(count * sizeof(float)));
    queue.write(input(pool, buffers.size(), count), owned.back().get());
    buffers.push_back(owned.back().get());
  }
  const opencl::Owned<cl_kernel> peer(opencl::create_kernel(program, kernel.name.c_str()));
  Run run{best_time([&] { queue.run(peer.get(), buffers, {&n, 1}, {n, n, 1}); }), Floats(count)};
  queue.read(buffers.back(), std::as_writable_bytes(std::span(run.result)));
  return run;
}

/// Rounding moves a few points on the edge of the Mandelbrot set a long way, hence the 1%.
void check(const std::string& name, const Floats& ours, const Floats& peers) {
  std::size_t apart = 0;
  for (std::size_t i = 0; i < ours.size(); ++i)
    apart += !(std::abs(ours[i] - peers[i]) <= 1e-3F * (1 + std::abs(peers[i])));
  if (apart > ours.size() / 100)
    throw Error(fmt::format("{}: {} of {} results are wrong", name, apart, ours.size()));
}

void benchmark(const std::filesystem::path& folder, const std::string& device, unsigned shrink) {
  if (!std::has_single_bit(shrink) || shrink > 16) // The peers do not check their bounds.
    throw Error("SHRINK is 1, 2, 4, 8 or 16");
  const std::map<std::string, std::uint32_t> sides{
      {"saxpy", 8192},  {"mandelbrot", 4096},      {"black_scholes", 4096},
      {"n_body", 512},  {"matrix_multiply", 2048}, {"matrix_by_floats", 2048},
      {"encrypt", 4096}};
  const Module module = compile_module(read_source(folder / "kernels.br"), {});
  if (has_errors(module.diagnostics))
    throw Error(module.diagnostics.front());
  const auto native = make_gpu_engine(device, Arithmetic::Native);
  const auto r700 = make_gpu_engine(device, Arithmetic::R700);
  const std::vector<OpenClDevice> devices = opencl_devices();
  opencl::Queue queue(choose_device(devices, device));
  const auto peers = queue.build(read_file(folder / "peers.cl"), Arithmetic::Native);

  const std::size_t longest = std::size_t{4} * 8192 * 8192 / shrink / shrink;
  Floats pool(longest + 4);
  std::ranges::generate(pool, [random = std::minstd_rand()]() mutable {
    return 1 + static_cast<float>(random()) * 0x1p-31F;
  });
  const double gigabytes = 1e-9 * sizeof(float) * static_cast<double>(longest);
  const auto from = queue.allocate(longest * sizeof(float)),
             to = queue.allocate(longest * sizeof(float));
  queue.write(input(pool, 0, longest), from.get());
  const double copy_rate = 2 * gigabytes / best_time([&] {
                             queue.copy(from.get(), to.get(), longest * sizeof(float));
                             queue.finish();
                           });

  fmt::print("{}\ncopy: {:.0f} GB/s\n{:<16} {:>6} {:>10} {:>10} {:>6} {:>10} {:>6}\n",
             r700->describe(), copy_rate, "kernel", "side", "OpenCL ms", "native ms", "ratio",
             "r700 ms", "ratio");
  double logarithms = 0;
  for (const auto& source : module.kernels) {
    if (!sides.contains(source->name))
      continue;
    const std::uint32_t n = sides.at(source->name) / shrink;
    const core::Kernel kernel = lower(*source, {});
    const Run peer = run_peer(queue, peers.get(), kernel, n, pool);
    const auto checked_time = [&](Engine& engine) {
      const Run run = run_brook(engine, kernel, n, pool);
      check(kernel.name, run.result, peer.result);
      return run.seconds;
    };
    const double fast = checked_time(*native), faithful = checked_time(*r700);
    fmt::print("{:<16} {:>6} {:>10.3f} {:>10.3f} {:>6.2f} {:>10.3f} {:>6.2f}\n", kernel.name, n,
               1e3 * peer.seconds, 1e3 * fast, fast / peer.seconds, 1e3 * faithful,
               faithful / peer.seconds);
    logarithms += std::log(faithful / peer.seconds);
    if (kernel.name == "saxpy")
      fmt::print("  of the copy's bandwidth: native {:.0f}%, r700 {:.0f}%\n",
                 300 * gigabytes / fast / copy_rate, 300 * gigabytes / faithful / copy_rate);
  }
  fmt::print("geometric mean of the ratios for r700: {:.2f}\n",
             std::exp(logarithms / sides.size()));
}

} // namespace
} // namespace brooksim

int main(int argc, char** argv) try {
  if (argc < 2)
    throw brooksim::Error("usage: gpu_bench FOLDER [DEVICE [SHRINK]]");
  brooksim::benchmark(argv[1], argc > 2 ? argv[2] : "gpu", argc > 3 ? std::stoul(argv[3]) : 1);
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
