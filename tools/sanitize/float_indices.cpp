// Brook+ programs count with floats, which skip whole numbers from 2^24 on.
//
// A result that is rounded there is tainted, and reported if it gets into a subscript. Scaling it
// down ends the taint, since that makes the lost bits a fraction: it is how a random word becomes a
// random index.
#include "sim/ir/walk.h"
#include "tools/sanitize/check.h"
#include "tools/sanitize/dataflow.h"
#include "tools/sanitize/operation.h"

#include <fmt/format.h>

#include <cmath>

namespace brooksim {
namespace {

using namespace core;

/// A product has 48 bits, so for any number that could be an index this does not round.
std::optional<double> unrounded(const Operation& operation) {
  const auto is = [&](auto... ops) { return ((operation.op == ops) || ...); };
  if (is(Op::SignedToFloat, Op::UnsignedToFloat))
    return operation[0];
  if (is(Op::Add, Op::Subtract))
    return operation[0] + (is(Op::Add) ? operation[1] : -operation[1]);
  if (is(Op::Multiply, Op::MultiplyLegacy, Op::MultiplyAdd, Op::MultiplyAddLegacy))
    return operation[0] * operation[1] + operation[2];
  return std::nullopt;
}

class FloatIndices : public Check {
public:
  using Check::Check;

  void dispatch_started(const Dispatch& /*dispatch*/) override {
    if (!roundings_.empty())
      dataflow_ = {};
    roundings_.clear();
  }
  void wavefront_started(const Wavefront& wavefront) override { dataflow_.start(wavefront); }

  void executed(const Stmt& statement, const Wavefront& wavefront) override {
    const auto* apply = definition_in<Apply>(statement);
    if (!roundings_.empty()) {
      dataflow_[wavefront].follow(statement, wavefront);
      if (apply)
        forgive(*apply, std::get<Let>(statement.node).result, wavefront);
      else if (const auto* load = std::get_if<Load>(&statement.node))
        subscript(statement, load->memory, load->coordinates, wavefront);
      else if (const auto* store = std::get_if<Store>(&statement.node))
        subscript(statement, store->memory, store->coordinates, wavefront);
    }
    if (apply)
      taint(statement, *apply, wavefront);
  }

private:
  static Operation operation_of(const Apply& apply, const Address& operands,
                                const Wavefront& wavefront) {
    return {apply.op, wavefront.dispatch.kernel.kind(apply.operands[0]), operands};
  }

  void taint(const Stmt& statement, const Apply& apply, const Wavefront& wavefront) {
    const Value result = std::get<Let>(statement.node).result;
    if (wavefront.dispatch.kernel.kind(result) != Kind::Float)
      return;
    Taints& taints = dataflow_[wavefront][result];
    const Mask large = lanes_at_least(0x1p24, Kind::Float, result, wavefront);
    for (const unsigned lane : EachLane{large & ~taints.lanes() & ~wavefront.surplus}) {
      const Address operands = operands_of(apply, wavefront, lane);
      const std::optional<double> meant = unrounded(operation_of(apply, operands, wavefront));
      if (!meant || *meant != std::floor(*meant) || std::abs(*meant) > 0x1p32 ||
          *meant == value_of(wavefront[result][lane], Scalar::Float))
        continue;
      const std::uint32_t cause = std::ranges::find(roundings_, &statement) - roundings_.begin();
      if (cause == roundings_.size())
        roundings_.push_back(&statement);
      taints.set(lane, {cause, wavefront.positions[lane], operands});
    }
  }

  void forgive(const Apply& apply, Value result, const Wavefront& wavefront) {
    const Kind kind = wavefront.dispatch.kernel.kind(result);
    Taints& taints = dataflow_[wavefront][result];
    if (kind == Kind::Bool || apply.op == Op::Divide)
      return taints.clear();
    if (kind == Kind::Float && (apply.op == Op::Multiply || apply.op == Op::MultiplyLegacy))
      for (const unsigned lane : EachLane{taints.lanes()})
        if (const Operation product =
                operation_of(apply, operands_of(apply, wavefront, lane), wavefront);
            std::min(std::abs(product[0]), std::abs(product[1])) < 1)
          taints.clear(lane_bit(lane));
  }

  void subscript(const Stmt& access, Memory memory, std::span<const Value> coordinates,
                 const Wavefront& wavefront) {
    Flow& flow = dataflow_[wavefront];
    Taints taints;
    for (const Value coordinate : coordinates)
      taints.absorb(flow[coordinate], wavefront.active);
    for_each_result(access, [&](Value result) { flow[result].clear(); });

    const Dispatch& dispatch = wavefront.dispatch;
    for (const unsigned lane : EachLane{taints.lanes()}) {
      const Stmt& rounding = *roundings_[taints[lane].cause];
      findings_.add({Problem::FloatIndex, dispatch.kernel.name, rounding.location}, 1, [&] {
        const Operation operation =
            operation_of(*definition_in<Apply>(rounding), taints[lane].evidence, wavefront);
        const double meant = *unrounded(operation);
        return Description{
            .message = fmt::format(
                "an index goes through a float too large to hold it: {} is {:.0f} and not {:.0f}",
                to_string(operation), static_cast<float>(meant), meant),
            .hint = "a float holds every whole number only up to 2^24; compute the index in ints, "
                    "from instance()",
            .instance = taints[lane].instance,
            .notes = {{access.location, fmt::format("it becomes a subscript of '{}' here",
                                                    dispatch.info(memory).name)}},
            .severity = Severity::Note};
      });
    }
  }

  std::vector<const Stmt*> roundings_; ///< By a taint's cause.
  Dataflow dataflow_;
};

} // namespace

std::unique_ptr<Check> check_float_indices(Findings& findings) {
  return std::make_unique<FloatIndices>(findings);
}

} // namespace brooksim
