// Checking a program's results, and summing up its timings.
#pragma once

#include "corpus/bench/programs.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace brooksim::bench {

inline bool same_bits(float a, float b) {
  return std::bit_cast<std::uint32_t>(a) == std::bit_cast<std::uint32_t>(b);
}

/// Throws Error unless the host's results are near those that the C++ has left in the Arrays.
template <class Host>
void check_results(const Program& program, const Workload& work, Host& host, std::string_view who) {
  for (const Array* array : work.results) {
    const std::vector<float> found = host.fetch(*array);
    double largest = 0;
    for (const float wanted : array->scalars)
      largest = std::max<double>(largest, std::abs(wanted));
    std::size_t wrong = 0;
    for (std::size_t i = 0; i < found.size(); ++i)
      wrong += work.tolerance == 0
                   ? !same_bits(found[i], array->scalars[i])
                   : !(std::abs(found[i] - array->scalars[i]) <= work.tolerance * largest);
    if (wrong > work.outliers * found.size())
      throw Error(fmt::format("{}: {} of {} results of {} differ from the C++", program.name, wrong,
                              found.size(), who));
  }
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
