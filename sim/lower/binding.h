// A shader's name for something that it is given.
#pragma once

#include <compare>
#include <string>

namespace brooksim {

struct Binding {
  enum class Kind {
    Input,    ///< `iN`
    Output,   ///< `oN`
    Global,   ///< `g[]`, which a kernel scatters to
    Constant, ///< `cbN`
    Uav,      ///< `uavN`, an unordered access view
  };

  Kind kind;
  unsigned number = 0;

  auto operator<=>(const Binding&) const = default;
};

std::string to_string(Binding binding);

} // namespace brooksim
