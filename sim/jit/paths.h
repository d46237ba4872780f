// The fast engine's special paths, and a count of how often each is taken.
//
// No result shows which path gave it, so a test that only compares results would go on passing if
// its path were never taken again. With counts, it can insist.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <string_view>

namespace brooksim::jit {

enum class Path {
  // Taken once a launch.
  JoinedRows,
  Flattened,
  ShapeAssumed,
  Unrolled,
  Jammed,
  TestsSettled,
  WholeGangs,
  Streaming,
  PastTheStreams,
  GroupsAcrossRows,
  ChecksAssumed,
  ScatterUnordered,
  ScatterTransposed,
  ScatterByGangs,
  ScatterByInstances,
  ScatterLogged,
  ScatterInTurn,
  FusedPasses,
  // Taken in a tile, outside generated code.
  LogOverflowed,
  StreamedRuns,
  // Taken by a gang, in generated code.
  UniformLoad,
  StridedLoad,
  UnshuffledLoad,
  WindowLoad,
  MaskedIndex,
  ConsecutiveLoad,
  PairedLoad,
  HardwareGather,
  UnrolledGather,
  LoadByLanes,
  InteriorLoad,
  EdgeGang,
  SpeculativeLoad,
  SpeculationFailed,
  Prefetch,
  VectorStore,
  StoreByLanes,
  PartialGang,
  BranchlessArm,
  PhaseLoop,
  Suspension,
  Rotation,
  Extremum,
  RefinedQuotient,
  RefinementFailed,
  Chunk,
  VariableInMemory,
  LiteralInMemory,
};

inline constexpr std::size_t path_count = static_cast<std::size_t>(Path::LiteralInMemory) + 1;

constexpr std::array<Path, path_count> all_paths() {
  std::array<Path, path_count> paths{};
  for (std::size_t i = 0; i < path_count; ++i)
    paths[i] = static_cast<Path>(i);
  return paths;
}

std::string_view name(Path path);

class PathCounts {
public:
  using Counter = std::atomic<std::uint64_t>;

  Counter& operator[](Path path) { return counters_[static_cast<std::size_t>(path)]; }

private:
  std::array<Counter, path_count> counters_{};
};

/// Does nothing if `counts` is null, as it is outside tests.
inline void count(PathCounts* counts, Path path) {
  if (counts)
    ++(*counts)[path];
}

} // namespace brooksim::jit
