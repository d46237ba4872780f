// How the bits of a texel become the four words of a register, and back.
#pragma once

#include "base/numeric.h"

namespace brooksim {

struct TexelFormat {
  enum class Encoding : std::uint8_t {
    Plain,      ///< Words are kept, a double is two of them, and a small integer is widened.
    Normalized, ///< A small integer stands for a float in [0, 1], or if it is signed in [-1, 1].
    Half,       ///< A ushort holds a 16-bit float.
    Rgb565,     ///< A ushort holds three normalized fields,
    Rgb555,     ///< as here,
    Rgb10,      ///< and as a uint does here.
  };

  Numeric storage; ///< The format of the engine's buffer.
  Encoding encoding = Encoding::Plain;

  bool operator==(const TexelFormat&) const = default;
};

} // namespace brooksim
