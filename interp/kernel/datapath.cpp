#include "interp/kernel/datapath.h"

#include "base/match.h"
#include "sim/chip/arithmetic.h"
#include "sim/ir/primitives.h"
#include "sim/ir/walk.h"

#include <algorithm>

namespace brooksim {
namespace {

using namespace core;

using Values = std::vector<Lanes<Bits>>;

template <Op op>
[[gnu::flatten]] void apply_primitive(const Apply& apply, Value to, const Kernel& kernel,
                                      Values& values, Mask active) {
  // An operation of fewer than three operands ignores the rest, so the last stands in for them.
  const unsigned last = arity(op) - 1;
  const Lanes<Bits>& a = values[index(apply.operands[0])];
  const Lanes<Bits>& b = values[index(apply.operands[std::min(1U, last)])];
  const Lanes<Bits>& c = values[index(apply.operands[last])];
  const Kind kind = kernel.kind(apply.operands[last]);
  Lanes<Bits>& result = values[index(to)];
  const auto in_each_lane = [&](Kind known) {
    for (const unsigned lane : EachLane{active})
      result[lane] = primitive(op, known, a[lane], b[lane], c[lane]);
  };
  if (kind == Kind::Float) // The commonest kind gets a loop that does not test it.
    in_each_lane(Kind::Float);
  else
    in_each_lane(kind);
}

/// A loop for each primitive, so that the operation is chosen once and not in every lane.
constexpr auto primitives = []<std::size_t... op>(std::index_sequence<op...>) {
  return std::array{apply_primitive<static_cast<Op>(op)>...};
}(std::make_index_sequence<index(Op::Divide)>());

} // namespace

/// The chip's definition of an intrinsic, with values of its own. The first three are its operands.
class Datapath::Subroutine {
public:
  explicit Subroutine(Op intrinsic) {
    Builder builder(kernel_);
    const Term a = builder.add_constant(Kind::Float), b = builder.add_constant(Kind::Float);
    result_ = definition_of(intrinsic, a, b, builder.add_constant(Kind::Float));
    values_.resize(kernel_.values.size());
    for (const Stmt& stmt : kernel_.body)
      if (const auto* literal = definition_in<Literal>(stmt))
        values_[index(std::get<Let>(stmt.node).result)].fill(literal->bits);
  }

  const Lanes<Bits>& run(const Apply& call, const Wavefront& wavefront) {
    for (unsigned i = 0; i < arity(call.op); ++i)
      values_[i] = wavefront[call.operands[i]];
    for (const Stmt& stmt : kernel_.body)
      if (const auto* step = definition_in<Apply>(stmt))
        primitives[index(step->op)](*step, std::get<Let>(stmt.node).result, kernel_, values_,
                                    wavefront.active);
    return values_[index(result_)];
  }

private:
  Kernel kernel_;
  Value result_{};
  Values values_;
};

Datapath::Datapath() = default;
Datapath::~Datapath() = default;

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
      [&](const Apply& apply) {
        if (is_intrinsic(apply.op))
          result = subroutine(apply.op).run(apply, wavefront);
        else
          primitives[index(apply.op)](apply, let.result, dispatch.kernel, wavefront.values,
                                      wavefront.active);
      },
      [&](const Read& read) { result = wavefront[read.variable]; },
      [&](const Constant& constant) { result.fill(dispatch.launch.constants[constant.slot]); },
      [&](const Size& size) { result.fill(dispatch.buffer(size.memory).extent[size.axis]); },
      [&](const Position& position) {
        for (const unsigned lane : EachLane{wavefront.active})
          result[lane] = wavefront.positions[lane][position.axis];
      },
      [&](const PositionInGroup&) {
        for (const unsigned lane : EachLane{wavefront.active})
          result[lane] = wavefront.number * dispatch.kernel.wavefront_size + lane;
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
  wavefront.locate(load.memory, load.coordinates);
  for (std::size_t component = 0; component < load.results.size(); ++component)
    for (const unsigned lane : EachLane{wavefront.active})
      wavefront[load.results[component]][lane] =
          read_component(buffer, wavefront.cells[lane] * buffer.format.width + component);
}

void Datapath::execute(const Store& store, Wavefront& wavefront) {
  HostBuffer& buffer = wavefront.dispatch.buffer(store.memory);
  const bool is_scatter = wavefront.dispatch.info(store.memory).access == Access::Scatter;
  wavefront.locate(store.memory, store.coordinates);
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

Datapath::Subroutine& Datapath::subroutine(Op intrinsic) {
  std::unique_ptr<Subroutine>& known = subroutines_[intrinsic];
  if (!known)
    known = std::make_unique<Subroutine>(intrinsic);
  return *known;
}

/// Whether a scatter takes effect: it does not if a later instance has stored there already.
bool Datapath::claim(const std::byte* component, std::uint64_t instance) {
  std::uint64_t& latest = scatterers_[component];
  latest = std::max(latest, instance);
  return latest == instance;
}

} // namespace brooksim
