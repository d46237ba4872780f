#include "sim/lower/binding.h"

#include <fmt/format.h>

namespace brooksim {

std::string to_string(Binding binding) {
  switch (binding.kind) {
  case Binding::Kind::Input: return fmt::format("i{}", binding.number);
  case Binding::Kind::Output: return fmt::format("o{}", binding.number);
  case Binding::Kind::Constant: return fmt::format("cb{}", binding.number);
  case Binding::Kind::Uav: return fmt::format("uav{}", binding.number);
  case Binding::Kind::Global: break;
  }
  return "g[]";
}

} // namespace brooksim
