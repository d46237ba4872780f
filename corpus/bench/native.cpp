#include "corpus/bench/native.h"

#include <oneapi/tbb/blocked_range2d.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_reduce.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <numeric>

namespace brooksim::bench::native {
namespace {

using Range = tbb::blocked_range<std::size_t>;
using Part = std::function<void(std::size_t first, std::size_t last)>;

void in_parts(std::size_t count, std::size_t grain, const Part& part) {
  tbb::parallel_for(Range(0, count, grain),
                    [&](const Range& range) { part(range.begin(), range.end()); });
}

template <class Body>
void for_each(std::size_t count, std::size_t grain, const Body& body) {
  in_parts(count, grain, [body](std::size_t first, std::size_t last) {
    const Body own = body; // so that no store can seem to change what it has captured
    for (std::size_t i = first; i < last; ++i)
      own(i);
  });
}

float normal(float d) {
  const float t = 1 / (1 + 0.2316419F * std::abs(d));
  const float series =
      t * (0.31938153F +
           t * (-0.356563782F + t * (1.781477937F + t * (-1.821255978F + t * 1.330274429F))));
  const float tail = 0.39894228F * std::exp(-0.5F * d * d) * series;
  return d > 0 ? 1 - tail : tail;
}

/// Orders each key in [first, last) of the pairs `distance` apart, which are numbered in turn.
void order_pairs(float* keys, std::size_t run, std::size_t distance, std::size_t first,
                 std::size_t last) {
  const std::size_t length = std::min(distance, last - first);
  for (std::size_t pair = first; pair < last; pair += length) {
    const std::size_t left = 2 * pair - (pair & (distance - 1));
    const bool rises = (left & run) == 0;
    float* __restrict low = keys + left + (rises ? 0 : distance);
    float* __restrict high = keys + left + (rises ? distance : 0);
    for (std::size_t i = 0; i < length; ++i) {
      const float a = low[i], b = high[i];
      low[i] = std::min(a, b);
      high[i] = std::max(a, b);
    }
  }
}

} // namespace

void with_threads(unsigned threads, const std::function<void()>& work) {
  tbb::task_arena(static_cast<int>(threads)).execute(work);
}

void saxpy(std::size_t count, float alpha, const float* x, const float* y, float* result) {
  for_each(count, 4096, [=](std::size_t i) { result[i] = alpha * x[i] + y[i]; });
}

float sum(std::size_t count, const float* x) {
  return tbb::parallel_reduce(
      Range(0, count, 4096), 0.0F,
      [=](const Range& range, float total) {
        return std::reduce(x + range.begin(), x + range.end(), total);
      },
      std::plus());
}

void matmul(std::size_t n, const float* a, const float* b, float* product) {
  for_each(n, 1, [=](std::size_t y) {
    float* __restrict row = product + y * n;
    std::fill_n(row, n, 0.0F);
    for (std::size_t k = 0; k < n; ++k) {
      const float factor = a[y * n + k];
      for (std::size_t x = 0; x < n; ++x)
        row[x] += factor * b[k * n + x];
    }
  });
}

void blocked_matmul(std::size_t n, const float* a, const float* b, float* const* parts) {
  for_each(n / 4, 1, [=](std::size_t y) {
    for (std::size_t i = 0; i < 4; ++i)
      std::fill_n(parts[i] + y * n, n, 0.0F);
    for (std::size_t k = 0; k < n; k += 4)
      for (std::size_t i = 0; i < 4; ++i) {
        float* __restrict row = parts[i] + y * n;
        const float* factors = a + (4 * y + i) * n + k;
        const float a0 = factors[0], a1 = factors[1], a2 = factors[2], a3 = factors[3];
        const float* rows = b + k * n;
        for (std::size_t x = 0; x < n; ++x)
          row[x] += a0 * rows[x] + a1 * rows[n + x] + a2 * rows[2 * n + x] + a3 * rows[3 * n + x];
      }
  });
}

void mandelbrot(std::size_t side, float scale, int limit, float* steps) {
  for_each(side, 1, [=](std::size_t row) {
    for (std::size_t column = 0; column < side; ++column) {
      const float cx = column * scale - 2, cy = row * scale - 1.5F;
      float x = 0, y = 0;
      int step = 0;
      for (; step < limit && x * x + y * y <= 4; ++step) {
        const float next = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = next;
      }
      steps[row * side + column] = step;
    }
  });
}

void black_scholes(std::size_t count, float rate, float volatility, const float* spot,
                   const float* strike, const float* years, float* call, float* put) {
  for_each(count, 256, [=](std::size_t i) {
    const float spread = volatility * std::sqrt(years[i]);
    const float d1 =
        (std::log(spot[i] / strike[i]) + (rate + 0.5F * volatility * volatility) * years[i]) /
        spread;
    const float n1 = normal(d1), n2 = normal(d1 - spread);
    const float discounted = strike[i] * std::exp(-rate * years[i]);
    call[i] = spot[i] * n1 - discounted * n2;
    put[i] = discounted * (1 - n2) - spot[i] * (1 - n1);
  });
}

void nbody(std::size_t count, float softening, const float* bodies, float* acceleration) {
  for_each(count, 1, [=](std::size_t i) {
    const float* body = bodies + 4 * i;
    std::array<float, 4> total{};
    for (const float* other = bodies; other != bodies + 4 * count; other += 4) {
      const float dx = other[0] - body[0], dy = other[1] - body[1], dz = other[2] - body[2];
      const float inverse = 1 / std::sqrt(dx * dx + dy * dy + dz * dz + softening);
      const float pull = other[3] * inverse * inverse * inverse;
      total = {total[0] + dx * pull, total[1] + dy * pull, total[2] + dz * pull, 0};
    }
    std::ranges::copy(total, acceleration + 4 * i);
  });
}

void convolution(int side, const float* image, const float* weights, float* filtered) {
  for_each(side, 1, [=](int y) {
    std::array<const float*, 5> rows{};
    std::array<float, 25> taps{};
    std::copy_n(weights, taps.size(), taps.begin());
    for (int j = 0; j < 5; ++j)
      rows[j] = image + std::clamp(y + j - 2, 0, side - 1) * side;
    const auto pixel = [&](int x, const auto& inside) {
      float total = 0;
      for (int j = 0; j < 5; ++j)
        for (int i = 0; i < 5; ++i)
          total += taps[j * 5 + i] * rows[j][inside(x + i - 2)];
      return total;
    };
    float* row = filtered + y * side;
    for (int x = 2; x < side - 2; ++x)
      row[x] = pixel(x, std::identity());
    for (const int x : {0, 1, side - 2, side - 1})
      row[x] = pixel(x, [&](int column) { return std::clamp(column, 0, side - 1); });
  });
}

void bitonic_sort(std::size_t count, const float* keys, float* sorted) {
  std::copy_n(keys, count, sorted);
  for (std::size_t run = 2; run <= count; run *= 2)
    for (std::size_t distance = run / 2; distance > 0; distance /= 2) {
      const std::size_t pairs = std::min<std::size_t>(count / 2, 2048);
      for_each(count / 2 / pairs, 1, [=](std::size_t part) {
        order_pairs(sorted, run, distance, part * pairs, (part + 1) * pairs);
      });
    }
}

void sha1(std::size_t count, const std::uint32_t* first, const std::uint32_t* second,
          std::uint32_t* digest) {
  in_parts(count, 1024, [=](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      std::uint32_t w[16] = {first[i], second[i], 0x80000000, 0, 0, 0, 0, 0,
                             0,        0,         0,          0, 0, 0, 0, 64};
      std::uint32_t a = 0x67452301, b = 0xEFCDAB89, c = 0x98BADCFE, d = 0x10325476, e = 0xC3D2E1F0;
#pragma GCC unroll 80 // which lets the compiler vectorise the loop over messages
      for (int round = 0; round < 80; ++round) {
        std::uint32_t& word = w[round % 16];
        if (round >= 16)
          word =
              std::rotl(w[(round + 13) % 16] ^ w[(round + 8) % 16] ^ w[(round + 2) % 16] ^ word, 1);
        const std::uint32_t mixed = round < 20   ? (d ^ (b & (c ^ d))) + 0x5A827999
                                    : round < 40 ? (b ^ c ^ d) + 0x6ED9EBA1
                                    : round < 60 ? ((b & c) | (d & (b | c))) + 0x8F1BBCDC
                                                 : (b ^ c ^ d) + 0xCA62C1D6;
        const std::uint32_t t = std::rotl(a, 5) + mixed + e + word;
        e = d, d = c, c = std::rotl(b, 30), b = a, a = t;
      }
      digest[i] = a + 0x67452301;
    }
  });
}

void transpose(std::size_t n, const float* matrix, float* transposed) {
  using Block = tbb::blocked_range2d<std::size_t>;
  tbb::parallel_for(
      Block(0, n, 32, 0, n, 32),
      [=](const Block& block) {
        for (std::size_t x = block.rows().begin(); x < block.rows().end(); ++x)
          for (std::size_t y = block.cols().begin(); y < block.cols().end(); ++y)
            transposed[x * n + y] = matrix[y * n + x];
      },
      tbb::simple_partitioner());
}

void scan(std::size_t count, const float* x, float* totals) {
  constexpr std::size_t group = 256;
  for_each(count / group, 4, [=](std::size_t number) {
    std::array<float, 4> total{};
    for (std::size_t i = number * group; i < (number + 1) * group; ++i) {
      for (std::size_t c = 0; c < 4; ++c)
        total[c] += x[4 * i + c];
      std::ranges::copy(total, totals + 4 * i);
    }
  });
}

std::uint64_t read(std::size_t count, const std::uint64_t* words) {
  return tbb::parallel_reduce(
      Range(0, count, 4096), std::uint64_t{0},
      [=](const Range& range, std::uint64_t total) {
        return std::accumulate(words + range.begin(), words + range.end(), total);
      },
      std::plus());
}

void copy(std::size_t bytes, const std::byte* from, std::byte* to) {
  // The C library goes past the caches only for long copies, so there is one for each thread.
  const std::size_t parts = tbb::this_task_arena::max_concurrency();
  for_each(parts, 1, [=](std::size_t part) {
    const std::size_t first = bytes * part / parts, last = bytes * (part + 1) / parts;
    std::memcpy(to + first, from + first, last - first);
  });
}

} // namespace brooksim::bench::native
