// A stream's element as a row of numbers: a vector's components, or a struct's fields end to end.
#pragma once

#include "sim/runtime/stream_info.h"
#include "tools/formats/number_array.h"

namespace brooksim::cli {

struct Row {
  explicit Row(const Type& type);

  /// Between rows and the layout of host memory.
  std::vector<std::byte> pack(NumberArray rows) const;
  NumberArray unpack(std::vector<std::byte> elements, const Shape& shape) const;

  struct Column {
    Scalar scalar;
    std::size_t offset;
  };

  Element element;
  std::vector<Column> columns;
  Scalar scalar; ///< One that holds every column exactly.
};

/// Throws Error unless the type can hold the value.
void require_fit(Scalar scalar, double value);

} // namespace brooksim::cli
