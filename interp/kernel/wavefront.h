// The state of up to 64 instances that run in lockstep, one to a lane.
//
// The reference engine executes a statement for all the lanes of a mask before it goes on to the
// next, as the card did. Probes read this state, and nothing else of the engine.
#pragma once

#include "sim/device/host_engine.h"

#include <bit>

namespace brooksim {

template <class T>
using Lanes = std::array<T, core::max_wavefront_size>;

/// A set of lanes, one to a bit.
using Mask = std::uint64_t;

constexpr Mask all_lanes = ~Mask{0};
constexpr Mask lane_bit(unsigned lane) { return Mask{1} << lane; }
constexpr bool has_lane(Mask mask, unsigned lane) { return (mask & lane_bit(lane)) != 0; }
constexpr unsigned first_lane(Mask mask) { return std::countr_zero(mask); }

/// `for (unsigned lane : EachLane{mask})` visits the lanes in rising order.
struct EachLane {
  Mask rest;

  EachLane begin() const { return *this; }
  EachLane end() const { return {0}; }
  unsigned operator*() const { return first_lane(rest); }
  void operator++() { rest &= rest - 1; }
  bool operator==(const EachLane&) const = default;
};

/// The coordinates that a kernel asks for, which may lie outside the buffer.
using Address = std::array<std::int64_t, 3>;

/// A launch, as the engine runs it.
struct Dispatch {
  const core::Kernel& kernel; ///< As it was lowered; for a reduction, one pass of it.
  const Launch& launch;
  std::vector<HostBuffer*>
      memories; ///< The launch's buffers, then the running group's Shared ones.

  HostBuffer& buffer(core::Memory memory) const { return *memories[core::index(memory)]; }
  const core::MemoryInfo& info(core::Memory memory) const {
    return kernel.memories[core::index(memory)];
  }

  /// Where an instance is, given its number in row-major order.
  Point position(std::uint64_t instance) const;
};

struct Wavefront {
  Wavefront(const Dispatch& dispatch, unsigned number);

  /// Makes this the wavefront of `count` instances, from instance number `first` of the launch.
  void assign(std::uint64_t first, unsigned count);

  Lanes<core::Bits>& operator[](core::Value id) { return values[core::index(id)]; }
  Lanes<core::Bits>& operator[](core::Variable id) { return variables[core::index(id)]; }
  const Lanes<core::Bits>& operator[](core::Value id) const { return values[core::index(id)]; }

  /// The active lanes in which a Bool holds.
  Mask where(core::Value condition) const;

  /// What a Load or Store with these coordinates asks for, before any clamping.
  Address address(std::span<const core::Value> coordinates, unsigned lane) const;

  /// Sets `cells` and `outside`.
  void locate(core::Memory memory, std::span<const core::Value> coordinates);

  const Dispatch& dispatch;
  const unsigned number; ///< In its group; 0 without groups.

  std::uint64_t first_instance = 0; ///< Lane 0's number in the launch, in row-major order.
  Lanes<Point> positions{};
  Mask occupied = 0; ///< The lanes that hold an instance.
  Mask surplus = 0;  ///< Those of them that are past the domain, and only fill the last group.
  Mask active = 0;   ///< Those that run the current statement. Values in the rest mean nothing.

  std::vector<Lanes<core::Bits>> values;
  std::vector<Lanes<core::Bits>> variables;

  // Of the latest Load, Store or BoundsCheck.
  Lanes<std::size_t> cells{}; ///< The number of the nearest element to each lane's address.
  Mask outside = 0;           ///< The lanes whose address is not in the buffer.
};

/// The position of element number `cell`.
Point point_at(std::uint64_t cell, const Extent& extent);

/// "(3, 0)", as `--trace` takes it; z shows only if it is not 0.
std::string to_string(const Point& point);

/// Component number `index` of a buffer, counting through its elements, as a kernel loads it.
core::Bits read_component(const HostBuffer& buffer, std::size_t index);
void write_component(HostBuffer& buffer, std::size_t index, core::Bits bits);

/// The number that a kernel's bits stand for, in a variable or component of that type.
double value_of(core::Bits bits, Scalar scalar);

} // namespace brooksim
