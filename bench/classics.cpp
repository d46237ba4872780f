// The data and the calls of the twelve classic programs.

#include "bench/dice.h"
#include "bench/programs.h"

namespace brooksim::bench {
namespace {

void saxpy(std::uint32_t n, const Visit& visit) {
  Dice dice;
  Array x = dice.uniform(float4, {n, n}, -1, 1), y = dice.uniform(float4, {n, n}, -1, 1);
  Array result(float4, {n, n});
  const Parameters parameters{2.5F, &x, &y, &result};
  visit({square(n, " float4"),
         [&](KernelHost& host) { host.run("saxpy", parameters); },
         [&](OpenClHost& host) { host.run("saxpy", {n * n}, parameters); },
         [&](const Peer& peer) {
           peer.run("saxpy", 4 * n * n, 4096, 2.5F, x.floats(), y.floats(), result.floats());
         },
         {&result},
         1e-6});
}

void sum(std::uint32_t n, const Visit& visit) {
  Array x = Dice().whole(float1, {n, n}), rows(float1, {n}), total(float1, {1});
  visit({square(n),
         [&](KernelHost& host) { host.run("sum", {&x, &total}); },
         [&](OpenClHost& host) {
           const int run = static_cast<int>(n / 4);
           host.run("sum", {n}, {run, &x, &rows}, {4});
           host.run("sum", {1}, {run, &rows, &total});
         },
         [&](const Peer& peer) {
           peer.run("sum", n, 4, n, x.floats(), rows.floats());
           peer.run("sum", 1, 1, n, rows.floats(), total.floats());
         },
         {&total},
         1e-6});
}

void matmul(std::uint32_t n, const Visit& visit) {
  Dice dice;
  Array a = dice.uniform(float1, {n, n}, -1, 1), b = dice.uniform(float1, {n, n}, -1, 1);
  Array product(float1, {n, n});
  visit({square(n),
         [&](KernelHost& host) { host.run("matmul", {static_cast<float>(n), &a, &b, &product}); },
         [&](OpenClHost& host) {
           host.run("matmul", {n, n}, {static_cast<int>(n), &a, &b, &product});
         },
         [&](const Peer& peer) {
           peer.run("matmul", n / 2, 1, n, a.floats(), b.floats(), product.floats());
         },
         {&product},
         1e-5});
}

void blocked_matmul(std::uint32_t n, const Visit& visit) {
  Dice dice;
  const std::uint32_t blocks = n / 4;
  Array a = dice.uniform(float4, {blocks, n}, -1, 1), b = dice.uniform(float4, {blocks, n}, -1, 1);
  Array c0(float4, {blocks, blocks}), c1(float4, c0.shape), c2(float4, c0.shape),
      c3(float4, c0.shape);
  const auto with = [&](Parameter count) { return Parameters{count, &a, &b, &c0, &c1, &c2, &c3}; };
  visit({square(n),
         [&](KernelHost& host) { host.run("blocked_matmul", with(static_cast<float>(blocks))); },
         [&](OpenClHost& host) {
           host.run("blocked_matmul", {blocks, blocks}, with(static_cast<int>(blocks)));
         },
         [&](const Peer& peer) {
           peer.run("blocked_matmul", blocks, 1, n, a.floats(), b.floats(), c0.floats(),
                    c1.floats(), c2.floats(), c3.floats());
         },
         {&c0, &c1, &c2, &c3},
         1e-5});
}

void mandelbrot(std::uint32_t n, const Visit& visit) {
  Array steps(float1, {n, n});
  const float scale = 3.0F / n;
  visit({.size = square(n, ", 256 steps"),
         .brook = [&](KernelHost& host) { host.run("mandelbrot", {scale, 256.0F, &steps}); },
         .opencl = [&](OpenClHost& host) { host.run("mandelbrot", {n, n}, {scale, 256, &steps}); },
         .peer =
             [&](const Peer& peer) { peer.run("mandelbrot", n, 1, n, scale, 256, steps.floats()); },
         .results = {&steps},
         .outliers = 0.01}); // On the set's edge, one rounding changes the count.
}

void black_scholes(std::uint32_t n, const Visit& visit) {
  Dice dice;
  Array spot = dice.uniform(float1, {n, n}, 5, 30), strike = dice.uniform(float1, {n, n}, 1, 100);
  Array years = dice.uniform(float1, {n, n}, 0.25, 10), call(float1, {n, n}), put(float1, {n, n});
  const float rate = 0.02F, volatility = 0.3F;
  const Parameters parameters{rate, volatility, &spot, &strike, &years, &call, &put};
  visit({square(n, " options"),
         [&](KernelHost& host) { host.run("black_scholes", parameters); },
         [&](OpenClHost& host) { host.run("black_scholes", {n * n}, parameters); },
         [&](const Peer& peer) {
           peer.run("black_scholes", n * n, 1024, rate, volatility, spot.floats(), strike.floats(),
                    years.floats(), call.floats(), put.floats());
         },
         {&call, &put},
         1e-5});
}

void nbody(std::uint32_t n, const Visit& visit) {
  Array bodies = Dice().uniform(float4, {n}, 0, 1), acceleration(float4, {n});
  const float softening = 0.01F;
  visit({fmt::format("{} bodies", n),
         [&](KernelHost& host) {
           host.run("nbody", {static_cast<float>(n), softening, &bodies, &bodies, &acceleration});
         },
         [&](OpenClHost& host) {
           host.run("nbody", {n}, {static_cast<int>(n), softening, &bodies, &acceleration}, {4});
         },
         [&](const Peer& peer) {
           peer.run("nbody", n, 32, n, softening, bodies.floats(), acceleration.floats());
         },
         {&acceleration},
         1e-4});
}

void convolution(std::uint32_t n, const Visit& visit) {
  Dice dice;
  Array image = dice.uniform(float1, {n, n}, 0, 1), weights = dice.uniform(float1, {5, 5}, -1, 1);
  Array filtered(float1, {n, n});
  const Parameters parameters{&image, &weights, &filtered};
  visit({square(n, ", 5x5"),
         [&](KernelHost& host) { host.run("convolution", parameters); },
         [&](OpenClHost& host) { host.run("convolution", {n, n}, parameters); },
         [&](const Peer& peer) {
           peer.run("convolution", n, 1, n, image.floats(), weights.floats(), filtered.floats());
         },
         {&filtered},
         1e-5});
}

void bitonic_sort(std::uint32_t n, const Visit& visit) {
  Array keys = Dice().uniform(float1, {n}, -1, 1), sorted(float1, {n}), spare(float1, {n});
  std::vector<std::array<int, 2>> steps;
  for (int run = 2; run <= static_cast<int>(n); run *= 2)
    for (int distance = run / 2; distance > 0; distance /= 2)
      steps.push_back({run, distance});
  visit({fmt::format("{} keys, {} launches", n, steps.size()),
         [&](KernelHost& host) {
           const Array* from = &keys;
           for (std::size_t i = 0; i < steps.size(); ++i) {
             const Array* to = (steps.size() - i) % 2 == 1 ? &sorted : &spare;
             host.run("bitonic_sort",
                      {static_cast<float>(steps[i][0]), static_cast<float>(steps[i][1]), from, to});
             from = to;
           }
         },
         [&](OpenClHost& host) {
           for (const auto [run, distance] : steps)
             host.run("bitonic_sort", {n / 2},
                      {run, distance, run == 2 ? &keys : &sorted, &sorted});
         },
         [&](const Peer& peer) {
           for (const auto [run, distance] : steps)
             peer.run("bitonic_sort", n / 128, 32, run, distance,
                      (run == 2 ? keys : sorted).floats(), sorted.floats());
         },
         {&sorted}});
}

void sha1(std::uint32_t n, const Visit& visit) {
  Dice dice;
  Array first = dice.bits(uint4, {n, n}), second = dice.bits(uint4, {n, n}), digest(uint4, {n, n});
  const Parameters parameters{&first, &second, &digest};
  visit({square(n, " uint4"),
         [&](KernelHost& host) { host.run("sha1", parameters); },
         [&](OpenClHost& host) { host.run("sha1", {n * n}, parameters); },
         [&](const Peer& peer) {
           peer.run("sha1", 4 * n * n, 1024, first.words(), second.words(), digest.words());
         },
         {&digest}});
}

void transpose(std::uint32_t n, const Visit& visit) {
  Array matrix = Dice().uniform(float1, {n, n}, -1, 1), transposed(float1, {n, n});
  const Parameters parameters{&matrix, &transposed};
  visit({square(n),
         [&](KernelHost& host) { host.run("transpose", parameters); },
         [&](OpenClHost& host) { host.run("transpose", {n, n}, parameters, {16, 16}); },
         [&](const Peer& peer) {
           peer.run("transpose", n / 16, 1, n, matrix.floats(), transposed.floats());
         },
         {&transposed}});
}

void scan(std::uint32_t n, const Visit& visit) {
  Array x = Dice().whole(float4, {n}), totals(float4, {n});
  const Parameters parameters{&x, &totals};
  visit({fmt::format("{} float4, groups of 256", n),
         [&](KernelHost& host) { host.run("scan", parameters); },
         [&](OpenClHost& host) { host.run("scan", {n}, parameters, {256}); },
         [&](const Peer& peer) { peer.run("scan", n / 256, 4, x.floats(), totals.floats()); },
         {&totals}});
}

constexpr std::array classic_programs{
    BenchmarkProgram{"saxpy", saxpy, 37, 2048},
    BenchmarkProgram{"sum", sum, 200, 2048},
    BenchmarkProgram{"matmul", matmul, 70, 512},
    BenchmarkProgram{"blocked_matmul", blocked_matmul, 76, 1024},
    BenchmarkProgram{"mandelbrot", mandelbrot, 100, 1024},
    BenchmarkProgram{"black_scholes", black_scholes, 45, 1024},
    BenchmarkProgram{"nbody", nbody, 204, 8192},
    BenchmarkProgram{"convolution", convolution, 150, 2048},
    BenchmarkProgram{"bitonic_sort", bitonic_sort, 1 << 10, 1 << 20},
    BenchmarkProgram{"sha1", sha1, 19, 1024},
    BenchmarkProgram{"transpose", transpose, 176, 2048},
    BenchmarkProgram{"scan", scan, 768, 1 << 20},
};

} // namespace

std::span<const BenchmarkProgram> classics() { return classic_programs; }

} // namespace brooksim::bench
