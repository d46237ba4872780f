#include "base/shape.h"

#include "base/diagnostic.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

namespace brooksim {

Shape::Shape(std::span<const std::uint32_t> sizes) : rank(sizes.size()) {
  if (sizes.empty() || sizes.size() > max_rank)
    throw Error(fmt::format("a stream has 1 to {} dimensions, not {}", max_rank, sizes.size()));
  std::ranges::copy(sizes, this->sizes.begin());
}

std::uint64_t Shape::count() const {
  const std::uint64_t low = std::uint64_t{sizes[0]} * sizes[1];
  const std::uint64_t high = std::uint64_t{sizes[2]} * sizes[3];
  std::uint64_t product = 0;
  return __builtin_mul_overflow(low, high, &product) ? std::numeric_limits<std::uint64_t>::max()
                                                     : product;
}

std::string to_string(const Shape& shape) {
  std::string text = std::to_string(shape.sizes[0]);
  for (unsigned axis = 1; axis < shape.rank; ++axis)
    text += fmt::format("x{}", shape.sizes[axis]);
  return text;
}

} // namespace brooksim
