#include "sim/runtime/shader_constants.h"

#include "sim/runtime/host_value.h"
#include "sim/runtime/layout.h"
#include "sim/runtime/stream_info.h"

#include <bit>
#include <cstring>

namespace brooksim {
namespace {

Cell constant_cell(const BoundConstant& constant, const PassArguments& arguments) {
  const auto shape = [&] {
    return constant.parameter ? std::get<Shape>(arguments.parameters[*constant.parameter])
                              : arguments.first_output;
  };
  using enum BoundConstant::Contents;
  switch (constant.contents) {
  case Value:
    return std::get<std::vector<Cell>>(arguments.parameters[*constant.parameter])[constant.leaf];
  case StreamShape: return shape().sizes;
  case BufferShape: {
    const Surface surface = surface_of(shape());
    return {surface.width, surface.height, 1, 1};
  }
  case Pitch: return {surface_of(shape()).pitch};
  case ReductionFactor: break;
  }
  return {arguments.factor[0], arguments.factor[1], arguments.factor[2], 1};
}

} // namespace

Cell to_cell(Numeric format, const std::byte* element) {
  const std::size_t size = size_of(format.scalar), words = size == 8 ? 2 : 1;
  Cell cell{};
  for (unsigned i = 0; i < format.width; ++i) {
    std::memcpy(&cell[i * words], element + i * size, size);
    if (format.is_fixed)
      cell[i] =
          std::bit_cast<std::uint32_t>(static_cast<float>(value_at(format, element + i * size)));
    if (size < 4 && !is_unsigned(format.scalar)) {
      const std::uint32_t sign = 1U << (8 * size - 1);
      cell[i] = (cell[i] ^ sign) - sign;
    }
  }
  return cell;
}

std::vector<Cell> host_cells(const Type& type, const void* elements, std::size_t count) {
  const Element element = element_of(type);
  const auto* bytes = static_cast<const std::byte*>(elements);
  std::vector<Cell> cells;
  for (std::size_t i = 0; i < count; ++i)
    for (const Element::Part& part : element.parts)
      cells.push_back(to_cell(part.leaf.type, bytes + i * element.size + part.offset));
  return cells;
}

std::vector<std::vector<Cell>> constant_buffers(const Bindings& bindings,
                                                const PassArguments& arguments) {
  std::vector<std::vector<Cell>> buffers;
  buffers.reserve(bindings.arrays.size() + 1);
  for (const std::size_t parameter : bindings.arrays)
    buffers.push_back(std::get<std::vector<Cell>>(arguments.parameters[parameter]));
  buffers.emplace_back();
  for (const BoundConstant& constant : bindings.constants)
    buffers.back().push_back(constant_cell(constant, arguments));
  return buffers;
}

} // namespace brooksim
