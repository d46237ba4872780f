#include "interp/kernel/datapath.h"

#include "grammar/match.h"
#include "sim/model/passes.h"
#include "sim/model/primitives.h"

#include <algorithm>

namespace brooksim {
namespace {

using namespace core;

template <Op op>
void apply_primitive(const Apply& apply, Lanes<Bits>& result, const Wavefront& wavefront) {
  // An operation of fewer than three operands ignores the rest, so the last stands in for them.
  const unsigned last = arity(op) - 1;
  const Lanes<Bits>& a = wavefront[apply.operands[0]];
  const Lanes<Bits>& b = wavefront[apply.operands[std::min(1U, last)]];
  const Lanes<Bits>& c = wavefront[apply.operands[last]];
  const Kind kind = wavefront.dispatch.kernel.kind(apply.operands[last]);
  for (const unsigned lane : EachLane{wavefront.active})
    result[lane] = primitive(op, kind, a[lane], b[lane], c[lane]);
}

/// A loop for each primitive, so that the operation is chosen once and not in every lane.
constexpr auto primitives = []<std::size_t... op>(std::index_sequence<op...>) {
  return std::array{apply_primitive<static_cast<Op>(op)>...};
}(std::make_index_sequence<index(Op::Divide)>());

/// Sets the wavefront's `cells` and `outside`.
void locate(std::span<const Value> coordinates, const Extent& extent, Wavefront& wavefront) {
  wavefront.outside = 0;
  for (const unsigned lane : EachLane{wavefront.active}) {
    const auto address = wavefront.address(coordinates, lane);
    std::size_t cell = 0;
    for (int axis = 2; axis >= 0; --axis) {
      const auto nearest = std::clamp<std::int64_t>(address[axis], 0, extent[axis] - 1);
      if (nearest != address[axis])
        wavefront.outside |= lane_bit(lane);
      cell = cell * extent[axis] + nearest;
    }
    wavefront.cells[lane] = cell;
  }
}

} // namespace

Kernel Datapath::prepare(const Kernel& kernel) const { return expand_intrinsics(kernel); }

std::unique_ptr<HostBuffer> Datapath::allocate_temporary(Numeric format, Extent extent) const {
  return std::make_unique<HostBuffer>(format, extent);
}

void Datapath::start(const Wavefront& /*wavefront*/) {
  if (!scatterers_.empty())
    scatterers_ = {};
}

void Datapath::execute(const Let& let, Wavefront& wavefront) {
  const Dispatch& dispatch = wavefront.dispatch;
  Lanes<Bits>& result = wavefront[let.result];
  match(
      let.definition, //
      [&](const Literal& literal) { result.fill(literal.bits); },
      [&](const Apply& apply) { primitives[index(apply.op)](apply, result, wavefront); },
      [&](const Read& read) { result = wavefront[read.variable]; },
      [&](const Constant& constant) { result.fill(dispatch.launch.constants[constant.slot]); },
      [&](const Size& size) { result.fill(dispatch.buffer(size.memory).extent[size.axis]); },
      [&](const Position& position) {
        for (const unsigned lane : EachLane{wavefront.active})
          result[lane] = wavefront.positions[lane][position.axis];
      },
      [&](const PositionInGroup&) {
        for (const unsigned lane : EachLane{wavefront.active})
          result[lane] = wavefront.number * wavefront_size + lane;
      });
}

void Datapath::execute(const Declare& declare, Wavefront& wavefront) {
  // No lane outside the block can see the variable, so all may be cleared.
  wavefront[declare.variable].fill(0);
}

void Datapath::execute(const Write& write, Wavefront& wavefront) {
  if (wavefront.active == all_lanes)
    wavefront[write.variable] = wavefront[write.value];
  else
    for (const unsigned lane : EachLane{wavefront.active})
      wavefront[write.variable][lane] = wavefront[write.value][lane];
}

void Datapath::execute(const Load& load, Wavefront& wavefront) {
  const HostBuffer& buffer = wavefront.dispatch.buffer(load.memory);
  locate(load.coordinates, buffer.extent, wavefront);
  for (std::size_t component = 0; component < load.results.size(); ++component)
    for (const unsigned lane : EachLane{wavefront.active})
      wavefront[load.results[component]][lane] =
          read_component(buffer, wavefront.cells[lane] * buffer.format.width + component);
}

void Datapath::execute(const Store& store, Wavefront& wavefront) {
  HostBuffer& buffer = wavefront.dispatch.buffer(store.memory);
  const bool is_scatter = wavefront.dispatch.info(store.memory).access == Access::Scatter;
  locate(store.coordinates, buffer.extent, wavefront);
  for (std::size_t component = 0; component < store.values.size(); ++component) {
    if (!store.values[component])
      continue;
    for (const unsigned lane : EachLane{wavefront.active & ~wavefront.outside}) {
      const std::size_t index = wavefront.cells[lane] * buffer.format.width + component;
      if (!is_scatter || claim(buffer.data() + index * size_of(buffer.format.scalar),
                               wavefront.first_instance + lane))
        write_component(buffer, index, wavefront[*store.values[component]][lane]);
    }
  }
}

/// Whether a scatter takes effect: it does not if a later instance has stored there already.
bool Datapath::claim(const std::byte* component, std::uint64_t instance) {
  std::uint64_t& latest = scatterers_[component];
  latest = std::max(latest, instance);
  return latest == instance;
}

} // namespace brooksim
