// Compares what two engines stored in one stream, element by element.
#pragma once

#include "base/numeric.h"
#include "base/shape.h"
#include "sim/ir/op.h"

#include <limits>
#include <map>
#include <optional>

namespace brooksim::diff {

/// Two values agree if either bound holds. With neither, their bits must be the same.
struct Tolerance {
  std::optional<std::uint64_t> ulp; ///< Not for integers.
  std::optional<double> absolute;
};

/// One component of an element.
struct Number {
  Scalar scalar = Scalar::Float;
  core::Bits bits = 0;

  double value() const;
};

/// The shortest decimal that tells it from its neighbours.
std::string to_string(Number number);

/// Between a NaN and a number.
inline constexpr std::uint64_t infinitely_far = std::numeric_limits<std::uint64_t>::max();

/// In units in the last place; for integers, their difference. It is 0 between the two zeros, and
/// between two NaNs.
std::uint64_t distance(Number a, Number b);

bool agree(Number a, Number b, const Tolerance& tolerance);

enum class Cell : std::uint8_t {
  Determined,
  NeverWritten, ///< Neither the host nor any launch so far has stored to it.
  Contested,    ///< Its value depends on the order in which instances scatter.
};

/// One stream, or one field of a stream of structs, after a launch on each side.
struct Outcome {
  std::string name; ///< The kernel's parameter: "c", or "p.mass".
  Numeric format;
  Shape shape;
  std::array<std::vector<std::byte>, 2> sides;
  std::vector<Cell> cells; ///< One for each element.

  Number at(unsigned side, std::size_t element, unsigned component) const;
};

struct Difference {
  std::size_t element = 0;
  unsigned component = 0;
  std::array<Number, 2> values;
  std::uint64_t distance = 0;
};

/// The farthest of the element's components that do not agree.
std::optional<Difference> difference_at(const Outcome& outcome, std::size_t element,
                                        const Tolerance& tolerance);

/// Counts of elements.
struct Tally {
  std::uint64_t compared = 0; ///< Those that the program determines. Of these:
  std::uint64_t different = 0, within_tolerance = 0;
  std::uint64_t never_written = 0, contested = 0;
  std::uint64_t contested_and_different = 0;

  Tally& operator+=(const Tally& other);
};

struct Comparison {
  std::string name;
  Numeric format;
  Shape shape;
  Tally tally;
  std::optional<Difference> worst; ///< The first of the farthest.
  double largest_gap = 0;          ///< The largest absolute difference between finite values.
  /// Different elements by the top of their range of distances: 0, 1, 2, 4, 8, ... infinitely_far.
  std::map<std::uint64_t, std::uint64_t> histogram;
};

Comparison compare(const Outcome& outcome, const Tolerance& tolerance);

} // namespace brooksim::diff
