// Random Brook+ kernels: maps, scatters, groups with shared memory, and reductions.
#pragma once

#include "base/geometry.h"
#include "sim/lower/profile.h"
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
  Dialect dialect;
  Profile profile; ///< To lower with. Its quirks meet more constructs than its own dialect allows.
  bool is_regular = false; ///< Its streams and arrays mostly fit the domain, as a program's do.
};

Case generate(std::uint64_t seed, Order order);

/// For SDK 1.4 with `-a`. brcc accepts most of these.
Case generate_for_brcc(std::uint64_t seed);

/// As generate(), in any dialect and with any quirks, but nothing that IL cannot say.
Case generate_for_il(std::uint64_t seed);

} // namespace brooksim::fuzz
