// The twelve programs. Each is kernels/NAME.br, kernels/NAME.cl and a function in native.cpp.
#pragma once

#include "corpus/bench/hosts.h"

#include <functional>

namespace brooksim::bench {

/// One program with its data, and the three ways to run it. Each may be run many times.
struct Workload {
  std::string size;
  std::function<void(BrookHost&)> brook;
  std::function<void(OpenClHost&)> opencl;
  std::function<void()> native; ///< Writes the Arrays themselves.
  std::vector<const Array*> results;

  /// How far a float may be from the C++ one, relative to the largest; 0 asks for the same bits.
  /// The peers fuse multiplies and adds, and have their own intrinsics.
  double tolerance = 0;
  double outliers = 0; ///< The share of results that may be further off.
};

using Visit = std::function<void(const Workload&)>;

struct Program {
  std::string_view name;
  /// Makes the data for size `n`, which lasts while `visit` runs.
  void (*prepare)(std::uint32_t n, const Visit& visit);
  std::uint32_t small, full; ///< Values of `n`: for a quick check, and for timing.

  std::filesystem::path source(std::string_view extension) const;
};

std::span<const Program> all_programs();

} // namespace brooksim::bench
