// The twenty programs. Each is NAME.br, NAME.cl and NAME.ispc in kernels/, and a function in
// peers/.
#pragma once

#include "bench/hosts.h"
#include "bench/peer.h"

#include <functional>

namespace brooksim::bench {

/// One program with its data, and the ways to run it. Each may be run many times.
struct Workload {
  std::string size;
  std::function<void(KernelHost&)> brook;
  std::function<void(OpenClHost&)> opencl;
  std::function<void(const Peer&)> peer; ///< Writes the Arrays themselves.
  std::vector<const Array*> results;

  /// How far a float may be from the C++ one, relative to the largest; 0 asks for the same bits.
  /// The peers fuse multiplies and adds, and have their own intrinsics.
  double tolerance = 0;
  double outliers = 0; ///< The share of results that may be further off.

  /// Leaves in the Arrays the results that every side is checked against.
  void expect() const { peer(baseline_peer()); }
};

using Visit = std::function<void(const Workload&)>;

struct BenchmarkProgram {
  std::string_view name;
  /// Makes the data for size `n`, which lasts while `visit` runs.
  void (*prepare)(std::uint32_t n, const Visit& visit);
  std::uint32_t small, full; ///< Values of `n`: for a quick check, and for timing.

  std::filesystem::path source(std::string_view extension) const;
};

std::span<const BenchmarkProgram> classics();
std::span<const BenchmarkProgram> applications();
/// Both of those.
std::span<const BenchmarkProgram> all_programs();

} // namespace brooksim::bench
