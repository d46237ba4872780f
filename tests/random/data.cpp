// Most values are modest, because a kernel that is fed only NaN computes little.
#include "tests/random/data.h"

#include <fmt/format.h>

#include <bit>
#include <cstring>

namespace brooksim::fuzz {
namespace {

core::Bits awkward_float(Dice& dice) {
  const std::uint32_t sign = dice.percent(50) ? 0x8000'0000 : 0;
  return sign | dice.pick<std::uint32_t>({
                    0, 1, 0x007F'FFFF,                     // zero and denormals
                    0x0080'0000, 0x0080'0001, 0x00FF'FFFF, // their products and quotients with
                    0x3F7F'FFFF, 0x3F80'0001, 0x3F00'0000, // these lie at the edge of underflow
                    0x4B80'0000, 0x4F00'0000, 0x4F80'0000, // 2^24, 2^31, 2^32
                    0x7F7F'FFFF, 0x7F80'0000,              // the largest, infinity
                    0x7FC0'0000, 0x7FC1'2345, 0x7F80'0001, // NaNs, the last one signalling
                });
}

core::Bits awkward_double(Dice& dice) {
  const core::Bits sign = dice.percent(50) ? core::Bits{1} << 63 : 0;
  return sign | dice.pick<core::Bits>({
                    0, 1, 0x000F'FFFF'FFFF'FFFF,                  // as for floats
                    0x0010'0000'0000'0000, 0x001F'FFFF'FFFF'FFFF, //
                    0x3FEF'FFFF'FFFF'FFFF, 0x3FE0'0000'0000'0000, //
                    0x380F'FFFF'E000'0000, 0x380F'FFFF'F000'0000, // just below the smallest float
                    0x47EF'FFFF'F000'0000,                        // just above the largest
                    0x7FEF'FFFF'FFFF'FFFF, 0x7FF0'0000'0000'0000, //
                    0x7FF8'0000'0001'2345, 0x7FF0'0000'0000'0001, //
                });
}

} // namespace

core::Bits random_scalar(Dice& dice, Scalar scalar, unsigned awkward) {
  const core::Bits mask = ~core::Bits{0} >> (64 - 8 * size_of(scalar));
  if (dice.percent(awkward)) {
    if (dice.percent(25))
      return dice.bits() & mask;
    if (is_integer(scalar))
      return dice.pick<core::Bits>({0, 31, 32, 33, mask, mask / 2, mask / 2 + 1, 0x100'0001}) &
             mask;
    return scalar == Scalar::Float ? awkward_float(dice) : awkward_double(dice);
  }
  const int whole = dice.between(-4, 12);
  if (is_integer(scalar))
    return static_cast<core::Bits>(whole) & mask;
  const double value =
      dice.percent(35) ? whole : whole + static_cast<double>(dice.bits()) * 0x1p-64;
  return scalar == Scalar::Float ? std::bit_cast<std::uint32_t>(static_cast<float>(value))
                                 : std::bit_cast<std::uint64_t>(value);
}

std::vector<std::byte> random_elements(Dice& dice, Numeric format, std::size_t count,
                                       unsigned awkward) {
  const std::size_t size = size_of(format.scalar);
  std::vector<std::byte> elements(count * size_of(format));
  for (std::size_t offset = 0; offset < elements.size(); offset += size) {
    const core::Bits bits = random_scalar(dice, format.scalar, awkward);
    std::memcpy(&elements[offset], &bits, size);
  }
  return elements;
}

std::string element_text(Numeric format, const std::vector<std::byte>& elements,
                         std::size_t number) {
  const std::size_t size = size_of(format.scalar);
  std::string text;
  for (unsigned i = 0; i < format.width; ++i) {
    core::Bits bits = 0;
    std::memcpy(&bits, &elements[(number * format.width + i) * size], size);
    text += fmt::format(" {:#x}", bits);
  }
  return text;
}

} // namespace brooksim::fuzz
