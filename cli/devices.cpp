// `brooksim devices`: what can be simulated, and what can run the gpu engine.

#include "cli/commands.h"

#include <fmt/core.h>

namespace brooksim::cli {

int devices(const Options& /*options*/) {
  fmt::print("Simulated chips (--chip):\n");
  for (const Chip& chip : all_chips())
    fmt::print("  {}  {}: {}, {}, wavefront of {}{}\n", chip.name, chip.cards,
               chip.has_doubles ? "doubles" : "no doubles",
               chip.has_groups ? "groups" : "no groups", chip.wavefront,
               &chip == all_chips().data() ? " (default)" : "");
  return 0;
}

} // namespace brooksim::cli
