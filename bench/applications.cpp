// The data and the calls of the eight programs in the style of real applications.

#include "bench/dice.h"
#include "bench/programs.h"

#include <cmath>

namespace brooksim::bench {
namespace {

void forces(std::uint32_t n, const Visit& visit) {
  Dice dice;
  Array atoms = dice.uniform(float4, {n}, 0, 2), neighbours = dice.nearby(n, 32, 128),
        force(float4, {n});
  const int count = static_cast<int>(n);
  const float cutoff = 2.5F;
  visit({fmt::format("{} atoms, 32 neighbours", n),
         [&](KernelHost& host) {
           host.run("forces", {count, cutoff, &atoms, &atoms, &neighbours, &force});
         },
         [&](OpenClHost& host) {
           host.run("forces", {n}, {count, cutoff, &atoms, &neighbours, &force});
         },
         [&](const Peer& peer) {
           peer.run("forces", n, 128, n, cutoff, atoms.floats(), neighbours.words(),
                    force.floats());
         },
         {&force},
         1e-5});
}

void sparse(std::uint32_t n, const Visit& visit) {
  constexpr int entries = 12;
  Dice dice;
  Array values = dice.uniform(float1, {n * entries}, -1, 1),
        columns = dice.nearby(n, entries, n / 64);
  Array x = dice.uniform(float1, {n}, -1, 1), y(float1, {n});
  const Parameters parameters{static_cast<int>(n), entries, &values, &columns, &x, &y};
  visit({fmt::format("{} rows of {}", n, entries),
         [&](KernelHost& host) { host.run("sparse", parameters); },
         [&](OpenClHost& host) { host.run("sparse", {n}, parameters); },
         [&](const Peer& peer) {
           peer.run("sparse", n, 512, n, entries, values.floats(), columns.words(), x.floats(),
                    y.floats());
         },
         {&y},
         1e-5});
}

void stencil(std::uint32_t n, const Visit& visit) {
  Array heat = Dice().uniform(float1, {n, n}, 0, 1), next(float1, {n, n});
  const Parameters parameters{0.2F, &heat, &next};
  visit(
      {square(n),
       [&](KernelHost& host) { host.run("stencil", parameters); },
       [&](OpenClHost& host) { host.run("stencil", {n, n}, parameters); },
       [&](const Peer& peer) { peer.run("stencil", n, 4, n, 0.2F, heat.floats(), next.floats()); },
       {&next},
       1e-5});
}

void resample(std::uint32_t n, const Visit& visit) {
  Array image = Dice().uniform(float1, {n, n}, 0, 1), result(float1, {n, n});
  const float centre = 0.5F * n, cosine = 0.8F, sine = 0.35F;
  const Parameters parameters{centre, cosine, sine, &image, &result};
  visit({square(n),
         [&](KernelHost& host) { host.run("resample", parameters); },
         [&](OpenClHost& host) { host.run("resample", {n, n}, parameters); },
         [&](const Peer& peer) {
           peer.run("resample", n, 2, n, centre, cosine, sine, image.floats(), result.floats());
         },
         {&result},
         1e-3}); // The picture is noise, and a coordinate has 14 bits after its point.
}

void lookup(std::uint32_t n, const Visit& visit) {
  constexpr Numeric uchar4{Scalar::UChar, 4};
  Dice dice;
  Array pixels = dice.bits(uchar4, {n, n}), curve = dice.bits({Scalar::UChar}, {256}),
        result(uchar4, {n, n});
  const Parameters parameters{&pixels, &curve, &result};
  visit({square(n, " uchar4"),
         [&](KernelHost& host) { host.run("lookup", parameters); },
         [&](OpenClHost& host) { host.run("lookup", {n * n}, parameters); },
         [&](const Peer& peer) {
           peer.run("lookup", n * n, 8192, pixels.words(), curve.words(), result.words());
         },
         {&result}});
}

void ray_march(std::uint32_t n, const Visit& visit) {
  Array depth(float1, {n, n});
  const float scale = 1.0F / n;
  visit({square(n, ", 96 steps"),
         [&](KernelHost& host) { host.run("ray_march", {scale, &depth}); },
         [&](OpenClHost& host) { host.run("ray_march", {n, n}, {scale, &depth}); },
         [&](const Peer& peer) { peer.run("ray_march", n, 1, n, scale, depth.floats()); },
         {&depth},
         1e-3,
         0.01}); // One rounding decides whether a ray grazes a sphere or hits it.
}

void fraction(std::uint32_t n, const Visit& visit) {
  Array x({Scalar::Double}, {n, n}), tangent(x.format, x.shape);
  x.is_input = true;
  for (std::size_t i = 0; i < x.shape.count(); ++i)
    x.doubles()[i] = 1.5 * std::sin(i);
  visit(
      {square(n, " doubles, 17 divisions"),
       [&](KernelHost& host) { host.run("fraction", {&x, &tangent}); },
       [&](OpenClHost& host) { host.run("fraction", {n * n}, {&x, &tangent}); },
       [&](const Peer& peer) { peer.run("fraction", n * n, 512, x.doubles(), tangent.doubles()); },
       {&tangent},
       1e-13});
}

void fft_pass(std::uint32_t n, const Visit& visit) {
  constexpr int span = 32;
  Dice dice;
  Array data = dice.uniform(float2, {n, n}, -1, 1), twiddles = dice.uniform(float2, {span}, -1, 1),
        result(float2, {n, n});
  const Parameters parameters{span, &data, &twiddles, &result};
  visit({square(n, " complex"),
         [&](KernelHost& host) { host.run("fft_pass", parameters); },
         [&](OpenClHost& host) { host.run("fft_pass", {n * n / 2}, parameters); },
         [&](const Peer& peer) {
           peer.run("fft_pass", n * n / (2 * span), 64, span, data.floats(), twiddles.floats(),
                    result.floats());
         },
         {&result},
         1e-5});
}

constexpr std::array application_programs{
    BenchmarkProgram{"forces", forces, 384, 128'000},
    BenchmarkProgram{"sparse", sparse, 1000, 500'000},
    BenchmarkProgram{"stencil", stencil, 75, 2048},
    BenchmarkProgram{"resample", resample, 70, 1024},
    BenchmarkProgram{"lookup", lookup, 70, 2048},
    BenchmarkProgram{"ray_march", ray_march, 50, 512},
    BenchmarkProgram{"fraction", fraction, 45, 1024},
    BenchmarkProgram{"fft_pass", fft_pass, 64, 1024},
};

} // namespace

std::span<const BenchmarkProgram> applications() { return application_programs; }

} // namespace brooksim::bench
