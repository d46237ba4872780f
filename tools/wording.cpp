#include "tools/wording.h"

#include <fmt/format.h>

#include <charconv>

namespace brooksim {
namespace {

unsigned rank_of(const Extent& extent) { return extent[2] > 1 ? 3 : extent[1] > 1 ? 2 : 1; }

std::string describe_range(std::string_view noun, std::uint32_t first, std::uint32_t count) {
  if (count == 1)
    return fmt::format("{} {}", noun, first);
  return fmt::format("{}s {} to {}", noun, first, first + count - 1);
}

} // namespace

std::string describe_size(const Extent& extent) {
  switch (rank_of(extent)) {
  case 1: return counted(extent[0], "element");
  case 2: return fmt::format("{} wide and {} high", extent[0], extent[1]);
  default: return fmt::format("{} wide, {} high and {} deep", extent[0], extent[1], extent[2]);
  }
}

std::string describe_element(std::string_view array, const Address& address, const Extent& extent) {
  const unsigned rank = std::max(rank_of(extent), address[2] != 0 ? 3U : address[1] != 0 ? 2U : 1U);
  std::string text(array);
  for (unsigned axis = rank; axis-- > 0;)
    text += fmt::format("[{}]", address[axis]);
  return text;
}

std::string describe_box(const Box& box, const Extent& extent) {
  const std::array<std::string_view, 3> nouns{rank_of(extent) == 1 ? "element" : "column", "row",
                                              "plane"};
  std::string text;
  for (unsigned axis = 0; axis < 3; ++axis)
    if (box.extent[axis] != extent[axis])
      text += (text.empty() ? "" : " of ") +
              describe_range(nouns[axis], box.origin[axis], box.extent[axis]);
  return text.empty() ? "every element" : text;
}

Point first_beyond(const Extent& part, const Extent& whole) {
  return part[0] < whole[0]   ? Point{part[0], 0, 0}
         : part[1] < whole[1] ? Point{0, part[1], 0}
                              : Point{0, 0, part[2]};
}

std::string describe_number(double number, Scalar scalar) {
  // A float's digits are laid out as a double's are, which every version of fmt does alike.
  if (scalar == Scalar::Float) {
    const std::string digits = fmt::format("{}", static_cast<float>(number));
    std::from_chars(digits.data(), digits.data() + digits.size(), number);
  }
  return fmt::format("{}", number);
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return counted(count, noun, fmt::format("{}s", noun));
}

std::string counted(std::uint64_t count, std::string_view noun, std::string_view plural) {
  return fmt::format("{} {}", count, count == 1 ? noun : plural);
}

} // namespace brooksim
