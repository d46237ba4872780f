#include "tools/formats/number_array.h"

#include "tools/wording.h"

#include <fmt/format.h>

#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>

namespace brooksim {
namespace {

/// Calls `action` with a zero of the C++ type that stands for `scalar`.
template <class Action>
auto with_type(Scalar scalar, const Action& action) {
  switch (scalar) {
  case Scalar::Char: return action(std::int8_t{});
  case Scalar::UChar: return action(std::uint8_t{});
  case Scalar::Short: return action(std::int16_t{});
  case Scalar::UShort: return action(std::uint16_t{});
  case Scalar::Int: return action(std::int32_t{});
  case Scalar::UInt: return action(std::uint32_t{});
  case Scalar::Float: return action(float{});
  case Scalar::Double: break;
  }
  return action(double{});
}

std::vector<std::size_t> axes_of(const Shape& shape, std::size_t components) {
  std::vector<std::size_t> axes(shape.sizes.rend() - shape.rank, shape.sizes.rend());
  if (components > 1)
    axes.push_back(components);
  return axes;
}

} // namespace

NumberArray::NumberArray(Scalar scalar, std::vector<std::size_t> axes)
    : scalar(scalar), axes(std::move(axes)),
      bytes(std::accumulate(this->axes.begin(), this->axes.end(), size_of(scalar),
                            std::multiplies{})) {}

NumberArray::NumberArray(Scalar scalar, const Shape& shape, std::size_t components)
    : NumberArray(scalar, axes_of(shape, components)) {}

double NumberArray::read_number(Scalar scalar, const std::byte* from) {
  return with_type(scalar, [&](auto number) {
    std::memcpy(&number, from, sizeof number);
    return static_cast<double>(number);
  });
}

void NumberArray::write_number(Scalar scalar, double value, std::byte* to) {
  with_type(scalar, [&]<class T>(T /*zero*/) {
    const auto number = static_cast<T>(value);
    std::memcpy(to, &number, sizeof number);
  });
}

bool can_hold(Scalar scalar, double value) {
  return !is_integer(scalar) || with_type(scalar, [&]<class T>(T /*zero*/) {
    return value == std::trunc(value) && value >= std::numeric_limits<T>::lowest() &&
           value <= std::numeric_limits<T>::max();
  });
}

std::string number_text(Scalar scalar, double value) {
  if (std::isnan(value))
    return "nan";
  return describe_number(value, scalar);
}

} // namespace brooksim
