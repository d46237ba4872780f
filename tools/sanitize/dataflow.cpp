#include "tools/sanitize/dataflow.h"

#include "base/match.h"

namespace brooksim {
namespace {

using namespace core;

/// The operand that decides an operation by itself, if there is one. Zero does not decide a real
/// product, since the garbage beside it may be a NaN.
std::optional<Bits> absorbing_operand(Op op, Kind kind) {
  if (op == Op::And || (op == Op::Multiply && kind == Kind::Int))
    return 0;
  if (op == Op::Or)
    return kind == Kind::Bool ? 1 : 0xFFFF'FFFF;
  return std::nullopt;
}

} // namespace

void Taints::set(unsigned lane, const Taint& taint) {
  if (!taints_)
    taints_ = std::make_unique<Lanes<Taint>>();
  (*taints_)[lane] = taint;
  lanes_ |= lane_bit(lane);
}

void Taints::absorb(const Taints& other, Mask lanes, const Join& join) {
  for (const unsigned lane : EachLane{join ? lanes & other.lanes_ & lanes_ : 0})
    if (std::uint32_t& cause = (*taints_)[lane].cause; cause != other[lane].cause)
      cause = join(cause, other[lane].cause);
  for (const unsigned lane : EachLane{lanes & other.lanes_ & ~lanes_})
    set(lane, other[lane]);
}

void Flow::start(const Wavefront& wavefront) {
  values_.resize(wavefront.values.size());
  variables_.resize(wavefront.variables.size());
  unassigned_.resize(wavefront.variables.size());
}

void Flow::follow(const Stmt& statement, const Wavefront& wavefront, const Join& join) {
  const Mask active = wavefront.active;
  match(
      statement.node,
      [&](const Let& let) {
        Taints& result = (*this)[let.result];
        result.clear();
        if (const auto* read = std::get_if<Read>(&let.definition))
          result.absorb((*this)[read->variable], active);
        else if (const auto* apply = std::get_if<Apply>(&let.definition))
          follow(*apply, result, wavefront, join);
      },
      [&](const Declare& declare) {
        (*this)[declare.variable].clear(active);
        unassigned_[index(declare.variable)] |= active;
      },
      [&](const Write& write) {
        unassigned_[index(write.variable)] &= ~active;
        (*this)[write.variable].clear(active);
        (*this)[write.variable].absorb((*this)[write.value], active);
      },
      [&](const Load& load) {
        for (const Value result : load.results) {
          (*this)[result].clear();
          for (const Value coordinate : load.coordinates)
            (*this)[result].absorb((*this)[coordinate], active, join);
        }
      },
      [](const auto&) {});
}

void Flow::follow(const Apply& apply, Taints& result, const Wavefront& wavefront,
                  const Join& join) {
  const auto operands = std::span(apply.operands).first(arity(apply.op));
  for (const Value operand : operands)
    result.absorb((*this)[operand], wavefront.active, join);
  if (result.lanes() == 0)
    return;

  if (apply.op == Op::Select) {
    const Mask chosen = wavefront.where(operands[0]);
    result.clear();
    result.absorb((*this)[operands[0]], wavefront.active);
    result.absorb((*this)[operands[1]], chosen, join);
    result.absorb((*this)[operands[2]], wavefront.active & ~chosen, join);
  } else if (const auto absorbing =
                 absorbing_operand(apply.op, wavefront.dispatch.kernel.kind(operands[0]))) {
    for (const Value operand : operands)
      for (const unsigned lane : EachLane{result.lanes() & ~(*this)[operand].lanes()})
        if (wavefront[operand][lane] == *absorbing)
          result.clear(lane_bit(lane));
  }
}

void Dataflow::start(const Wavefront& wavefront) {
  if (wavefront.number >= flows_.size())
    flows_.resize(wavefront.number + 1);
  flows_[wavefront.number].start(wavefront);
}

} // namespace brooksim
