// The C++ peers of the eight programs in the style of applications. See peer.h for how they are
// called.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

namespace {

/// The items that go through a loop together, since the compiler vectorises only innermost loops.
constexpr int together = 32;
using Lanes = std::array<float, together>;

} // namespace

extern "C" {

void forces(int first, int last, int count, float cutoff, const float* atoms, const int* neighbours,
            float* force) {
  for (int start = first; start < last; start += together) {
    std::array<Lanes, 3> own{}, total{};
    for (int i = 0; i < together; ++i)
      for (int axis = 0; axis < 3; ++axis)
        own[axis][i] = atoms[4 * (start + i) + axis];
    for (int k = 0; k < 32; ++k)
#pragma omp simd
      for (int i = 0; i < together; ++i) {
        const int j = 4 * neighbours[k * count + start + i];
        const float dx = own[0][i] - atoms[j], dy = own[1][i] - atoms[j + 1],
                    dz = own[2][i] - atoms[j + 2];
        const float square = dx * dx + dy * dy + dz * dz + 0.25F;
        const float inverse = 1 / square, sixth = inverse * inverse * inverse;
        const float is_near =
            0.5F + std::copysign(0.5F, cutoff - square); // A test is not vectorised.
        const float push = atoms[j + 3] * inverse * sixth * (2 * sixth - 1) * is_near;
        total[0][i] += dx * push;
        total[1][i] += dy * push;
        total[2][i] += dz * push;
      }
    for (int i = 0; i < together; ++i)
      std::ranges::copy(std::array{total[0][i], total[1][i], total[2][i], 0.0F},
                        force + 4 * (start + i));
  }
}

void sparse(int first, int last, int rows, int entries, const float* values, const int* columns,
            const float* x, float* y) {
  std::fill(y + first, y + last, 0.0F);
  for (int k = 0; k < entries; ++k)
#pragma omp simd
    for (int row = first; row < last; ++row)
      y[row] += values[k * rows + row] * x[columns[k * rows + row]];
}

void stencil(int first, int last, int side, float rate, const float* heat, float* next) {
  for (int y = first; y < last; ++y) {
    const float* row = heat + y * side;
    const float *above = y > 0 ? row - side : row, *below = y < side - 1 ? row + side : row;
    const auto step = [=](int x, int left, int right) {
      next[y * side + x] =
          row[x] + rate * (row[left] + row[right] + above[x] + below[x] - 4 * row[x]);
    };
    step(0, 0, 1);
#pragma omp simd
    for (int x = 1; x < side - 1; ++x)
      step(x, x - 1, x + 1);
    step(side - 1, side - 2, side - 1);
  }
}

void resample(int first, int last, int side, float centre, float cosine, float sine,
              const float* image, float* result) {
  const auto inside = [=](int i) { return i < 0 ? 0 : i < side ? i : side - 1; };
  for (int row = first; row < last; ++row)
#pragma omp simd
    for (int column = 0; column < side; ++column) {
      const float dx = column - centre, dy = row - centre;
      const float u = centre + cosine * dx - sine * dy, v = centre + sine * dx + cosine * dy;
      const float x = std::floor(u), y = std::floor(v);
      const int left = inside(static_cast<int>(x)), right = inside(static_cast<int>(x) + 1);
      const int top = inside(static_cast<int>(y)) * side,
                bottom = inside(static_cast<int>(y) + 1) * side;
      const float upper = image[top + left] + (u - x) * (image[top + right] - image[top + left]);
      const float lower =
          image[bottom + left] + (u - x) * (image[bottom + right] - image[bottom + left]);
      result[row * side + column] = upper + (v - y) * (lower - upper);
    }
}

void lookup(int first, int last, const std::uint32_t* pixels, const std::uint8_t* curve,
            std::uint32_t* result) {
  std::array<std::uint32_t, 256> words{};
  std::copy_n(curve, words.size(), words.begin());
#pragma omp simd
  for (int i = first; i < last; ++i)
    result[i] = words[pixels[i] & 255] | words[pixels[i] >> 8 & 255] << 8 |
                words[pixels[i] >> 16 & 255] << 16 | words[pixels[i] >> 24] << 24;
}

void ray_march(int first, int last, int side, float scale, float* depth) {
  for (int row = first; row < last; ++row)
    for (int left = 0; left < side; left += together) {
      Lanes dx{}, dy{}, dz{}, travelled{};
      for (int i = 0; i < together; ++i) {
        const float u = (left + i) * scale - 0.5F, v = row * scale - 0.5F;
        dz[i] = 1 / std::sqrt(u * u + v * v + 1);
        dx[i] = u * dz[i];
        dy[i] = v * dz[i];
      }
      for (int step = 0, moving = 1; step < 96 && moving != 0; ++step) {
        moving = 0;
#pragma omp simd reduction(| : moving)
        for (int i = 0; i < together; ++i) {
          const float x = dx[i] * travelled[i], y = dy[i] * travelled[i], z = dz[i] * travelled[i];
          const float a = x - std::floor(x) - 0.5F, b = y - std::floor(y) - 0.5F,
                      c = z - std::floor(z) - 0.5F;
          const float room = std::fmin(std::sqrt(a * a + b * b + c * c) - 0.25F, y + 1);
          const int goes_on =
              static_cast<int>(room >= 0.001F) & static_cast<int>(travelled[i] <= 20);
          travelled[i] += goes_on * room;
          moving |= goes_on;
        }
      }
      std::copy_n(travelled.begin(), std::min(together, side - left), depth + row * side + left);
    }
}

void fraction(int first, int last, const double* x, double* tangent) {
#pragma omp simd simdlen(32)
  for (int i = first; i < last; ++i) {
    double tail = 33;
#pragma GCC unroll 16
    for (int odd = 31; odd > 0; odd -= 2)
      tail = odd - x[i] * x[i] / tail;
    tangent[i] = x[i] / tail;
  }
}

void fft_pass(int first, int last, int span, const float* data, const float* twiddles,
              float* result) {
  for (int left = 4 * span * first; left < 4 * span * last; left += 4 * span) {
    const float *a = data + left, *b = a + 2 * span;
    float *sum = result + left, *difference = sum + 2 * span;
#pragma omp simd
    for (int k = 0; k < 2 * span; k += 2) {
      const float real = twiddles[k] * b[k] - twiddles[k + 1] * b[k + 1];
      const float imaginary = twiddles[k] * b[k + 1] + twiddles[k + 1] * b[k];
      sum[k] = a[k] + real;
      sum[k + 1] = a[k + 1] + imaginary;
      difference[k] = a[k] - real;
      difference[k + 1] = a[k + 1] - imaginary;
    }
  }
}

} // extern "C"
