// Distances are counted on the bits: read as sign and magnitude, they put floats in order.
#include "tools/diff/comparison.h"

#include "tools/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace brooksim::diff {
namespace {

core::Bits sign_bit(Scalar scalar) { return core::Bits{1} << (8 * size_of(scalar) - 1); }

/// The number's place among those of its type. Both zeros are at 0.
std::int64_t rank(Number number) {
  const core::Bits sign = sign_bit(number.scalar);
  if (is_unsigned(number.scalar) || !(number.bits & sign))
    return static_cast<std::int64_t>(number.bits);
  const auto rest = static_cast<std::int64_t>(number.bits - sign);
  return is_integer(number.scalar) ? rest - static_cast<std::int64_t>(sign) : -rest;
}

std::uint64_t top_of_range(std::uint64_t distance) {
  if (distance == 0 || distance == infinitely_far)
    return distance;
  return distance > infinitely_far / 2 ? infinitely_far - 1 : std::bit_ceil(distance);
}

} // namespace

double Number::value() const {
  if (scalar == Scalar::Float)
    return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  return scalar == Scalar::Double ? std::bit_cast<double>(bits) : static_cast<double>(rank(*this));
}

std::string to_string(Number number) {
  if (is_integer(number.scalar))
    return std::to_string(rank(number));
  return describe_number(number.value(), number.scalar);
}

std::uint64_t distance(Number a, Number b) {
  if (std::isnan(a.value()) || std::isnan(b.value()))
    return std::isnan(a.value()) == std::isnan(b.value()) ? 0 : infinitely_far;
  const auto [low, high] = std::minmax({rank(a), rank(b)});
  return static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low);
}

bool agree(Number a, Number b, const Tolerance& tolerance) {
  if (a.bits == b.bits)
    return true;
  const std::uint64_t apart = distance(a, b);
  if (apart == infinitely_far)
    return false;
  return (tolerance.ulp && !is_integer(a.scalar) && apart <= *tolerance.ulp) ||
         (tolerance.absolute &&
          (apart == 0 || std::abs(a.value() - b.value()) <= *tolerance.absolute));
}

Number Outcome::at(unsigned side, std::size_t element, unsigned component) const {
  Number number{format.scalar};
  const std::size_t size = size_of(format.scalar);
  std::memcpy(&number.bits, &sides[side][(element * format.width + component) * size], size);
  return number;
}

std::optional<Difference> difference_at(const Outcome& outcome, std::size_t element,
                                        const Tolerance& tolerance) {
  std::optional<Difference> worst;
  for (unsigned component = 0; component < outcome.format.width; ++component) {
    const Number a = outcome.at(0, element, component), b = outcome.at(1, element, component);
    if (!agree(a, b, tolerance) && (!worst || distance(a, b) > worst->distance))
      worst = Difference{element, component, {a, b}, distance(a, b)};
  }
  return worst;
}

Tally& Tally::operator+=(const Tally& other) {
  compared += other.compared;
  different += other.different;
  within_tolerance += other.within_tolerance;
  never_written += other.never_written;
  contested += other.contested;
  contested_and_different += other.contested_and_different;
  return *this;
}

Comparison compare(const Outcome& outcome, const Tolerance& tolerance) {
  Comparison result{outcome.name, outcome.format, outcome.shape};
  Tally& tally = result.tally;
  tally.compared = std::ranges::count(outcome.cells, Cell::Determined);
  tally.never_written = std::ranges::count(outcome.cells, Cell::NeverWritten);
  tally.contested = outcome.cells.size() - tally.compared - tally.never_written;
  if (outcome.sides[0] == outcome.sides[1])
    return result;

  for (std::size_t element = 0; element < outcome.cells.size(); ++element) {
    const std::optional<Difference> found = difference_at(outcome, element, tolerance);
    if (outcome.cells[element] == Cell::Contested) {
      tally.contested_and_different += found.has_value();
    } else if (found) {
      // Both sides began alike, so one did write it: under another arithmetic a scatter can move.
      if (outcome.cells[element] == Cell::NeverWritten) {
        --tally.never_written;
        ++tally.compared;
      }
      ++tally.different;
      ++result.histogram[top_of_range(found->distance)];
      if (!result.worst || found->distance > result.worst->distance)
        result.worst = found;
      for (unsigned component = 0; component < outcome.format.width; ++component) {
        const double gap = std::abs(outcome.at(0, element, component).value() -
                                    outcome.at(1, element, component).value());
        if (std::isfinite(gap))
          result.largest_gap = std::max(result.largest_gap, gap);
      }
    } else if (difference_at(outcome, element, {})) {
      ++tally.within_tolerance;
    }
  }
  return result;
}

} // namespace brooksim::diff
