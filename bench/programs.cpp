#include "bench/programs.h"

#include "bench/bench.h"
#include "bench/results.h"

#include <fmt/format.h>

#include <cstring>

namespace brooksim::bench {

std::filesystem::path BenchmarkProgram::source(std::string_view extension) const {
  return bench_folder() / "kernels" / fmt::format("{}.{}", name, extension);
}

void check_result(const BenchmarkProgram& program, const Workload& work, const Array& array,
                  std::span<const float> found, std::span<const float> wanted,
                  std::string_view who) {
  const std::size_t words_each = array.format.scalar == Scalar::Double ? 2 : 1,
                    count = wanted.size() / words_each;
  const auto number = [&](std::span<const float> words, std::size_t i) {
    double value = words[i];
    if (words_each == 2)
      std::memcpy(&value, &words[2 * i], sizeof value);
    return value;
  };
  double largest = 0;
  for (std::size_t i = 0; i < count; ++i)
    largest = std::max(largest, std::abs(number(wanted, i)));
  std::size_t wrong = 0;
  for (std::size_t i = 0; i < count; ++i)
    wrong += work.tolerance == 0
                 ? !same_bits(found[i], wanted[i])
                 : !(std::abs(number(found, i) - number(wanted, i)) <= work.tolerance * largest);
  if (wrong > work.outliers * count)
    throw Error(fmt::format("{}: {} of {} results of {} differ from the C++", program.name, wrong,
                            count, who));
}

std::span<const BenchmarkProgram> all_programs() {
  static const std::vector<BenchmarkProgram> programs = [] {
    std::vector all(classics().begin(), classics().end());
    all.insert(all.end(), applications().begin(), applications().end());
    return all;
  }();
  return programs;
}

} // namespace brooksim::bench
