// The benchmark's programs in plain C++ on TBB, compiled with -O3 -march=native.
//
// Each is written as a C++ programmer would, which is sometimes better than a kernel can do: the
// matrix products run along rows, the sort works in place, and the scan is one pass.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

namespace brooksim::bench::native {

/// Runs `work`, whose loops then use so many threads.
void with_threads(unsigned threads, const std::function<void()>& work);

void saxpy(std::size_t count, float alpha, const float* x, const float* y, float* result);
float sum(std::size_t count, const float* x);
void matmul(std::size_t n, const float* a, const float* b, float* product);
/// Part i of the product holds its rows i, i + 4, i + 8, ...
void blocked_matmul(std::size_t n, const float* a, const float* b, float* const* parts);
void mandelbrot(std::size_t side, float scale, int limit, float* steps);
void black_scholes(std::size_t count, float rate, float volatility, const float* spot,
                   const float* strike, const float* years, float* call, float* put);
void nbody(std::size_t count, float softening, const float* bodies, float* acceleration);
void convolution(int side, const float* image, const float* weights, float* filtered);
void bitonic_sort(std::size_t count, const float* keys, float* sorted);
void sha1(std::size_t count, const std::uint32_t* first, const std::uint32_t* second,
          std::uint32_t* digest);
void transpose(std::size_t n, const float* matrix, float* transposed);
/// Of `count` float4, in groups of 256.
void scan(std::size_t count, const float* x, float* totals);

// These only measure the machine.

std::uint64_t read(std::size_t count, const std::uint64_t* words);
void copy(std::size_t bytes, const std::byte* from, std::byte* to);

} // namespace brooksim::bench::native
