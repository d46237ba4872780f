#include "base/numeric.h"

#include <array>

namespace brooksim {

std::string to_string(Numeric type) {
  static constexpr std::array names{"char", "uchar", "short", "ushort",
                                    "int",  "uint",  "float", "double"};
  const std::string name = !type.is_fixed ? names.at(static_cast<std::size_t>(type.scalar))
                           : type.scalar == Scalar::UChar ? "fixed"
                                                          : "shortfixed";
  return type.width == 1 ? name : name + std::to_string(type.width);
}

} // namespace brooksim
