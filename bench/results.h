// Checking a program's results, and summing up its timings.
#pragma once

#include "bench/programs.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace brooksim::bench {

inline bool same_bits(float a, float b) {
  return std::bit_cast<std::uint32_t>(a) == std::bit_cast<std::uint32_t>(b);
}

/// Throws Error unless the words that some side has found for an Array are near those that are
/// wanted.
void check_result(const BenchmarkProgram& program, const Workload& work, const Array& array,
                  std::span<const float> found, std::span<const float> wanted,
                  std::string_view who);

/// Likewise for each of a host's results, after Workload::expect().
template <class Host>
void check_results(const BenchmarkProgram& program, const Workload& work, Host& host,
                   std::string_view who) {
  for (const Array* array : work.results)
    check_result(program, work, *array, host.fetch(*array), array->scalars, who);
}

struct GeometricMean {
  double add(double ratio) {
    logarithms += std::log(ratio);
    ++count;
    return ratio;
  }
  double value() const { return std::exp(logarithms / count); }

  double logarithms = 0;
  int count = 0;
};

} // namespace brooksim::bench
