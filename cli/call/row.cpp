#include "cli/call/row.h"

#include "base/diagnostic.h"

#include <fmt/format.h>

namespace brooksim::cli {

Row::Row(const Type& type)
    : element(element_of(type)), scalar(element.parts.front().leaf.type.scalar) {
  for (const auto& [leaf, offset] : element.parts) {
    scalar = leaf.type.scalar == scalar ? scalar : Scalar::Double;
    for (unsigned component = 0; component < leaf.type.width; ++component)
      columns.push_back({leaf.type.scalar, offset + component * size_of(leaf.type.scalar)});
  }
}

std::vector<std::byte> Row::pack(NumberArray rows) const {
  if (element.parts.size() == 1)
    return std::move(rows.bytes);
  std::vector<std::byte> elements(rows.count() / columns.size() * element.size);
  for (std::size_t i = 0; i < rows.count(); ++i) {
    const Column& column = columns[i % columns.size()];
    require_fit(column.scalar, rows.at(i));
    NumberArray::write_number(column.scalar, rows.at(i),
                              &elements[i / columns.size() * element.size + column.offset]);
  }
  return elements;
}

NumberArray Row::unpack(std::vector<std::byte> elements, const Shape& shape) const {
  NumberArray rows(scalar, shape, columns.size());
  if (element.parts.size() == 1)
    rows.bytes = std::move(elements);
  else
    for (std::size_t i = 0; i < rows.count(); ++i) {
      const Column& column = columns[i % columns.size()];
      rows.set(i, NumberArray::read_number(
                      column.scalar, &elements[i / columns.size() * element.size + column.offset]));
    }
  return rows;
}

void require_fit(Scalar scalar, double value) {
  if (!can_hold(scalar, value))
    throw Error(fmt::format("{} cannot hold {}", to_string(Numeric{scalar}), value));
}

} // namespace brooksim::cli
