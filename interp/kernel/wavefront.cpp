#include "interp/kernel/wavefront.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace brooksim {
namespace {

template <class T>
T read_as(const HostBuffer& buffer, std::size_t index) {
  T value;
  std::memcpy(&value, buffer.data() + index * sizeof value, sizeof value);
  return value;
}

template <class T>
void write_as(HostBuffer& buffer, std::size_t index, core::Bits bits) {
  const auto value = static_cast<T>(bits);
  std::memcpy(buffer.data() + index * sizeof value, &value, sizeof value);
}

} // namespace

Point Dispatch::position(std::uint64_t instance) const {
  Point point = point_at(instance, launch.domain.extent);
  for (unsigned axis = 0; axis < 3 && kernel.group_size == 0; ++axis)
    point[axis] += launch.domain.origin[axis];
  return point;
}

Wavefront::Wavefront(const Dispatch& dispatch, unsigned number)
    : dispatch(dispatch), number(number), values(dispatch.kernel.values.size()),
      variables(dispatch.kernel.variables.size()) {}

void Wavefront::assign(std::uint64_t first, unsigned count) {
  first_instance = first;
  occupied = surplus = 0;
  for (unsigned lane = 0; lane < count; ++lane) {
    occupied |= lane_bit(lane);
    if (first + lane >= volume(dispatch.launch.domain.extent))
      surplus |= lane_bit(lane);
    positions[lane] = dispatch.position(first + lane);
  }
}

Mask Wavefront::where(core::Value condition) const {
  Mask holds = 0;
  for (const unsigned lane : EachLane{active})
    holds |= (*this)[condition][lane] << lane;
  return holds;
}

Address Wavefront::address(std::span<const core::Value> coordinates, unsigned lane) const {
  if (coordinates.empty())
    return {positions[lane][0], positions[lane][1], positions[lane][2]};
  Address result{};
  for (std::size_t axis = 0; axis < coordinates.size(); ++axis)
    result[axis] = static_cast<std::int32_t>((*this)[coordinates[axis]][lane]);
  return result;
}

void Wavefront::locate(core::Memory memory, std::span<const core::Value> coordinates) {
  const Extent& extent = dispatch.buffer(memory).extent;
  outside = 0;
  for (const unsigned lane : EachLane{active}) {
    const Address wanted = address(coordinates, lane);
    std::size_t cell = 0;
    for (int axis = 2; axis >= 0; --axis) {
      const auto nearest = std::clamp<std::int64_t>(wanted[axis], 0, extent[axis] - 1);
      if (nearest != wanted[axis])
        outside |= lane_bit(lane);
      cell = cell * extent[axis] + nearest;
    }
    cells[lane] = cell;
  }
}

Point point_at(std::uint64_t cell, const Extent& extent) {
  const std::uint64_t row = cell / extent[0];
  return {static_cast<std::uint32_t>(cell % extent[0]), static_cast<std::uint32_t>(row % extent[1]),
          static_cast<std::uint32_t>(row / extent[1])};
}

std::string to_string(const Point& point) {
  if (point[2] == 0)
    return fmt::format("({}, {})", point[0], point[1]);
  return fmt::format("({}, {}, {})", point[0], point[1], point[2]);
}

core::Bits read_component(const HostBuffer& buffer, std::size_t index) {
  switch (buffer.format.scalar) {
  case Scalar::Char: return static_cast<std::uint32_t>(read_as<std::int8_t>(buffer, index));
  case Scalar::UChar: return read_as<std::uint8_t>(buffer, index);
  case Scalar::Short: return static_cast<std::uint32_t>(read_as<std::int16_t>(buffer, index));
  case Scalar::UShort: return read_as<std::uint16_t>(buffer, index);
  case Scalar::Double: return read_as<std::uint64_t>(buffer, index);
  case Scalar::Int:
  case Scalar::UInt:
  case Scalar::Float: break;
  }
  return read_as<std::uint32_t>(buffer, index);
}

void write_component(HostBuffer& buffer, std::size_t index, core::Bits bits) {
  switch (size_of(buffer.format.scalar)) {
  case 1: return write_as<std::uint8_t>(buffer, index, bits);
  case 2: return write_as<std::uint16_t>(buffer, index, bits);
  case 4: return write_as<std::uint32_t>(buffer, index, bits);
  default: return write_as<std::uint64_t>(buffer, index, bits);
  }
}

double value_of(core::Bits bits, Scalar scalar) {
  const auto word = static_cast<std::uint32_t>(bits);
  if (scalar == Scalar::Double)
    return std::bit_cast<double>(bits);
  if (scalar == Scalar::Float)
    return std::bit_cast<float>(word);
  if (is_unsigned(scalar))
    return word;
  return static_cast<std::int32_t>(word);
}

} // namespace brooksim
