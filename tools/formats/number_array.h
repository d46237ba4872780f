// Numbers with a shape, as NumPy holds them: the form in which streams go to and come from files.
#pragma once

#include "base/numeric.h"
#include "base/shape.h"

#include <vector>

#include <optional>

namespace brooksim {

struct NumberArray {
  NumberArray(Scalar scalar, std::vector<std::size_t> axes);
  /// For a stream whose elements have `components` numbers each.
  NumberArray(Scalar scalar, const Shape& shape, std::size_t components);

  std::size_t count() const { return bytes.size() / size_of(scalar); }
  /// A double holds every value of every scalar type exactly.
  double at(std::size_t i) const { return read_number(scalar, &bytes[i * size_of(scalar)]); }
  void set(std::size_t i, double value) {
    write_number(scalar, value, &bytes[i * size_of(scalar)]);
  }

  static double read_number(Scalar scalar, const std::byte* from);
  static void write_number(Scalar scalar, double value, std::byte* to);

  Scalar scalar;
  std::vector<std::size_t> axes; ///< Outermost first. A vector's components are one more, the last.
  std::vector<std::byte> bytes;  ///< Row-major.
};

/// Whether a stream of this type can take the value. Floats round it; integers must hold it
/// exactly.
bool can_hold(Scalar scalar, double value);

/// The shortest text that reads back as the same number of this type.
std::string number_text(Scalar scalar, double value);

} // namespace brooksim
