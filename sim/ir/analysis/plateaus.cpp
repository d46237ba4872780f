#include "sim/ir/analysis/plateaus.h"

#include "sim/ir/primitives.h"

#include <algorithm>
#include <ranges>

namespace brooksim::core {
namespace {

/// As the argument grows, `outcome_at` never comes back to an outcome that it has left.
template <class Function>
std::optional<Plateau> middle_plateau(const Affine& argument, const Range& range,
                                      const Function& outcome_at) {
  const std::int64_t middle = range.low + (range.high - range.low) / 2;
  const std::optional<Assumption> outcome = outcome_at(middle);
  if (!outcome)
    return std::nullopt;
  const auto farthest = [&](std::int64_t end, int direction) {
    const auto distances = std::views::iota(0, static_cast<int>(std::abs(end - middle)) + 1);
    const auto past = std::ranges::partition_point(distances, [&](int distance) {
      return outcome_at(middle + direction * distance) == outcome;
    });
    return middle + direction * (past - distances.begin() - 1);
  };
  return Plateau{argument, {farthest(range.low, -1), farthest(range.high, 1)}, *outcome};
}

std::optional<Plateau> of_integers(Value result, const Apply& apply, const LaunchValues& values) {
  const Known& dividend = values.in_any_trip(apply.operands[0]);
  const std::optional<Bits> operand = values.bits(apply.operands[1]);
  if (!dividend || !operand)
    return std::nullopt;
  const bool is_mask = apply.op == Op::And;
  const std::int64_t period = static_cast<std::int64_t>(*operand) + is_mask;
  if (period == 0 || (is_mask && !std::has_single_bit<std::uint64_t>(period)))
    return std::nullopt;
  const auto outcome_at = [&](std::int64_t number) -> std::optional<Assumption> {
    if (number < 0)
      return std::nullopt;
    if (apply.op == Op::DivideUnsigned)
      return Assumption{result, static_cast<Bits>(number / period)};
    return Assumption{result, static_cast<std::uint32_t>(number % period - number),
                      apply.operands[0]};
  };
  return middle_plateau(*dividend, values.range_of(*dividend), outcome_at);
}

/// The chip divides by multiplying with a reciprocal, so a plateau may not start where it should.
std::optional<Plateau> of_floats(Value result, const Apply& rounding, const LaunchValues& values) {
  const auto* product = values.defined_as<Apply>(rounding.operands[0]);
  if (!product || product->op != Op::Multiply)
    return std::nullopt;
  const Known& dividend = values.in_any_trip(product->operands[0]);
  const std::optional<Bits> factor = values.bits(product->operands[1]);
  if (!dividend || !factor)
    return std::nullopt;
  const auto outcome_at = [&](std::int64_t number) -> std::optional<Assumption> {
    const Bits scaled =
        evaluate(Op::Multiply, Kind::Float, to_bits(static_cast<float>(number)), *factor);
    return Assumption{result, evaluate(rounding.op, Kind::Float, scaled)};
  };
  // Nothing says which sign a zero has, so the plateau keeps to one side of it.
  Range range = values.range_of(*dividend);
  if (range.low + range.high > 0)
    range.low = std::max<std::int64_t>(range.low, 1);
  else
    range.high = std::min<std::int64_t>(range.high, -1);
  return range.low <= range.high ? middle_plateau(*dividend, range, outcome_at) : std::nullopt;
}

} // namespace

std::optional<Plateau> find_plateau(const Let& let, const LaunchValues& values) {
  const auto& apply = std::get<Apply>(let.definition);
  return arity(apply.op) == 1 ? of_floats(let.result, apply, values)
                              : of_integers(let.result, apply, values);
}

} // namespace brooksim::core
