// The C++ peers of the twelve classic programs. See peer.h for how they are called.
//
// Each is written as a C++ programmer who wants vector code would write it, which is sometimes
// better than a kernel can do: the matrix products run along rows, the sort works in place, and the
// scan is one pass.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <functional>
#include <numeric>

namespace {

/// The lanes of loops that the compiler would leave scalar, since each item has a loop of its own.
constexpr int batch = 32;
using Batch = std::array<float, batch>;

inline float normal(float d) {
  const float t = 1 / (1 + 0.2316419F * std::abs(d));
  const float series =
      t * (0.31938153F +
           t * (-0.356563782F + t * (1.781477937F + t * (-1.821255978F + t * 1.330274429F))));
  const float tail = 0.39894228F * std::exp(-0.5F * d * d) * series;
  return d > 0 ? 1 - tail : tail;
}

/// Orders the pairs in [first, last), for a distance that the compiler knows.
template <int distance>
void order_near_pairs(int first, int last, int run, const float* from, float* to) {
#pragma omp simd
  for (int left = 2 * first; left < 2 * last; left += 2 * distance)
#pragma GCC unroll 8
    for (int i = left; i < left + distance; ++i) {
      const float low = std::min(from[i], from[i + distance]),
                  high = std::max(from[i], from[i + distance]);
      to[i] = (left & run) == 0 ? low : high;
      to[i + distance] = (left & run) == 0 ? high : low;
    }
}

/// Of Mandelbrot's iteration. It is not vectorised if it is inlined, or if it tests anything.
[[gnu::noinline]] void four_steps(int left, float scale, float cy, Batch& x, Batch& y, Batch& alive,
                                  Batch& count) {
#pragma omp simd
  for (int i = 0; i < batch; ++i)
#pragma GCC unroll 4
    for (int step = 0; step < 4; ++step) {
      alive[i] *= 0.5F + std::copysign(0.5F, 4 - (x[i] * x[i] + y[i] * y[i]));
      count[i] += alive[i];
      const float next = x[i] * x[i] - y[i] * y[i] + ((left + i) * scale - 2);
      y[i] = alive[i] * (2 * x[i] * y[i] + cy);
      x[i] = alive[i] * next;
    }
}

} // namespace

extern "C" {

void saxpy(int first, int last, float alpha, const float* x, const float* y, float* result) {
#pragma omp simd
  for (int i = first; i < last; ++i)
    result[i] = alpha * x[i] + y[i];
}

void sum(int first, int last, int run, const float* x, float* totals) {
  for (int row = first; row < last; ++row) {
    float total = 0;
#pragma omp simd reduction(+ : total) simdlen(64)
    for (int i = row * run; i < (row + 1) * run; ++i)
      total += x[i];
    totals[row] = total;
  }
}

void matmul(int first, int last, int n, const float* a, const float* b, float* product) {
  for (int y = 2 * first; y < 2 * last; y += 2) {
    float *upper = product + y * n, *lower = upper + n;
    std::fill_n(upper, 2 * n, 0.0F);
    for (int k = 0; k < n; k += 2) {
      const float *left = a + y * n + k, *rows = b + k * n;
      const float a00 = left[0], a01 = left[1], a10 = left[n], a11 = left[n + 1];
#pragma omp simd
      for (int x = 0; x < n; ++x) {
        upper[x] += a00 * rows[x] + a01 * rows[n + x];
        lower[x] += a10 * rows[x] + a11 * rows[n + x];
      }
    }
  }
}

void blocked_matmul(int first, int last, int n, const float* a, const float* b, float* c0,
                    float* c1, float* c2, float* c3) {
  for (int y = first; y < last; ++y) {
    const std::array sums{c0 + y * n, c1 + y * n, c2 + y * n, c3 + y * n};
    for (float* row : sums)
      std::fill_n(row, n, 0.0F);
    for (int k = 0; k < n; k += 4) {
      std::array<std::array<float, 4>, 4> block{};
      for (int i = 0; i < 4; ++i)
        std::copy_n(a + (4 * y + i) * n + k, 4, block[i].begin());
      const float* rows = b + k * n;
#pragma omp simd
      for (int x = 0; x < n; ++x) {
        const float b0 = rows[x], b1 = rows[n + x], b2 = rows[2 * n + x], b3 = rows[3 * n + x];
#pragma GCC unroll 4
        for (int i = 0; i < 4; ++i)
          sums[i][x] += block[i][0] * b0 + block[i][1] * b1 + block[i][2] * b2 + block[i][3] * b3;
      }
    }
  }
}

/// `limit` is a multiple of 4.
void mandelbrot(int first, int last, int side, float scale, int limit, float* steps) {
  for (int row = first; row < last; ++row)
    for (int left = 0; left < side; left += batch) {
      Batch x{}, y{}, count{}, alive{};
      alive.fill(1);
      const float cy = row * scale - 1.5F;
      for (int step = 0; step < limit && std::reduce(alive.begin(), alive.end()) > 0; step += 4)
        four_steps(left, scale, cy, x, y, alive, count);
      std::copy_n(count.begin(), std::min(batch, side - left), steps + row * side + left);
    }
}

void black_scholes(int first, int last, float rate, float volatility, const float* spot,
                   const float* strike, const float* years, float* call, float* put) {
#pragma omp simd
  for (int i = first; i < last; ++i) {
    const float spread = volatility * std::sqrt(years[i]);
    const float d1 =
        (std::log(spot[i] / strike[i]) + (rate + 0.5F * volatility * volatility) * years[i]) /
        spread;
    const float n1 = normal(d1), n2 = normal(d1 - spread);
    const float discounted = strike[i] * std::exp(-rate * years[i]);
    call[i] = spot[i] * n1 - discounted * n2;
    put[i] = discounted * (1 - n2) - spot[i] * (1 - n1);
  }
}

void nbody(int first, int last, int count, float softening, const float* bodies,
           float* acceleration) {
  for (int start = first; start < last; start += batch) {
    const int size = std::min(batch, last - start);
    std::array<Batch, 3> own{}, total{};
    for (int i = 0; i < 3 * size; ++i)
      own[i % 3][i / 3] = bodies[4 * (start + i / 3) + i % 3];
    for (const float* other = bodies; other != bodies + 4 * count; other += 4)
#pragma omp simd
      for (int i = 0; i < batch; ++i) {
        const float dx = other[0] - own[0][i], dy = other[1] - own[1][i], dz = other[2] - own[2][i];
        const float inverse = 1 / std::sqrt(dx * dx + dy * dy + dz * dz + softening);
        const float pull = other[3] * inverse * inverse * inverse;
        total[0][i] += dx * pull;
        total[1][i] += dy * pull;
        total[2][i] += dz * pull;
      }
    for (int i = 0; i < 4 * size; ++i)
      acceleration[4 * start + i] = i % 4 < 3 ? total[i % 4][i / 4] : 0;
  }
}

void convolution(int first, int last, int side, const float* image, const float* weights,
                 float* filtered) {
  std::array<float, 25> taps{};
  std::copy_n(weights, taps.size(), taps.begin());
  for (int y = first; y < last; ++y) {
    std::array<const float*, 5> rows{};
    for (int j = 0; j < 5; ++j)
      rows[j] = image + std::clamp(y + j - 2, 0, side - 1) * side;
    const auto pixel = [&](int x, const auto& inside) {
      float total = 0;
#pragma GCC unroll 25
      for (int tap = 0; tap < 25; ++tap)
        total += taps[tap] * rows[tap / 5][inside(x + tap % 5 - 2)];
      return total;
    };
    float* row = filtered + y * side;
#pragma GCC ivdep
    for (int x = 2; x < side - 2; ++x)
      row[x] = pixel(x, std::identity());
    for (const int x : {0, 1, side - 2, side - 1})
      row[x] = pixel(x, [&](int column) { return std::clamp(column, 0, side - 1); });
  }
}

/// One step, on blocks of 64 pairs. `to` may be `from`.
void bitonic_sort(int first, int last, int run, int distance, const float* from, float* to) {
  if (distance <= 8) {
    constexpr std::array near{order_near_pairs<1>, order_near_pairs<2>, order_near_pairs<4>,
                              order_near_pairs<8>};
    return near[std::countr_zero(static_cast<unsigned>(distance))](64 * first, 64 * last, run, from,
                                                                   to);
  }
  for (int pair = 64 * first; pair < 64 * last; pair += 16) {
    const int left = 2 * pair - (pair & (distance - 1));
    const int low = (left & run) == 0 ? left : left + distance, high = low ^ distance;
#pragma omp simd
    for (int i = 0; i < 16; ++i) {
      const float a = from[low + i], b = from[high + i];
      to[low + i] = std::min(a, b);
      to[high + i] = std::max(a, b);
    }
  }
}

void sha1(int first, int last, const std::uint32_t* front, const std::uint32_t* back,
          std::uint32_t* digest) {
#pragma GCC ivdep
  for (int i = first; i < last; ++i) {
    std::uint32_t w[16] = {front[i], back[i], 0x80000000, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 64};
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
}

/// By bands of 16 rows of the result, and through a tile, so that each line is fetched once.
void transpose(int first, int last, int n, const float* matrix, float* transposed) {
  for (int left = 16 * first; left < 16 * last; left += 16)
    for (int top = 0; top < n; top += 16) {
      std::array<std::array<float, 16>, 16> tile;
      for (int y = 0; y < 16; ++y)
        std::copy_n(matrix + (top + y) * n + left, 16, tile[y].begin());
      for (int x = 0; x < 16; ++x)
        for (int y = 0; y < 16; ++y)
          transposed[(left + x) * n + top + y] = tile[y][x];
    }
}

/// Of groups of 256 float4.
void scan(int first, int last, const float* x, float* totals) {
  for (int group = first; group < last; ++group) {
    std::array<float, 4> total{};
    for (int i = 256 * group; i < 256 * (group + 1); ++i) {
      for (int c = 0; c < 4; ++c)
        total[c] += x[4 * i + c];
      std::ranges::copy(total, totals + 4 * i);
    }
  }
}

} // extern "C"
