// Random Brook+ kernels: maps, scatters, groups with shared memory, and reductions.
#pragma once

#include "sim/runtime/geometry.h"
#include "tests/random/phrase.h"

namespace brooksim::fuzz {

/// What a kernel may assume about the order of its instances.
enum class Order {
  Any,      ///< Only that, of colliding scatters, the highest instance's wins. Fit for a GPU.
  Lockstep, ///< All that core.h defines: instances may race on scatters and on shared memory.
};

struct Case {
  std::uint64_t seed = 0;
  Phrase program; ///< Its last kernel is the one to run.
  Box domain;     ///< For a reduction, that of the last pass.
};

Case generate(std::uint64_t seed, Order order);

} // namespace brooksim::fuzz
