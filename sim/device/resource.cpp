#include "sim/device/resource.h"

#include <fmt/format.h>

namespace brooksim {

std::string mention(const ResourceLabel& label) {
  return fmt::format("{} '{}'", label.noun, label.name);
}

std::string describe(const ResourceLabel& label) {
  return fmt::format("{} ({}, {})", mention(label), label.type, to_string(label.shape));
}

} // namespace brooksim
