#include "sim/ir/analysis/idioms.h"

#include <utility>

namespace brooksim::core {
namespace {

/// Takes apart the operations that gave a value. Once one is not as expected, `holds` is false.
struct Matcher {
  std::array<Value, 3> operands(Value value, Op op) {
    const auto* apply = holds ? variations.definition<Apply>(value) : nullptr;
    holds = apply && apply->op == op;
    return holds ? apply->operands : std::array<Value, 3>{};
  }

  void expect(Value value, Op op, std::initializer_list<Value> wanted) {
    const std::array found = operands(value, op);
    holds = holds && std::equal(wanted.begin(), wanted.end(), found.begin());
  }

  const Variations& variations;
  bool holds = true;
};

/// As choose() in sim/chip/arithmetic.cpp writes it.
bool is_expansion(const Variations& variations, const Apply& select, const Apply& extremum) {
  const auto [a, b, none] = extremum.operands;
  const bool is_min = extremum.op == Op::Min;
  Matcher match{variations};

  const Value merged = match.operands(select.operands[1], Op::FromBits)[0];
  const std::array bits = match.operands(merged, is_min ? Op::Or : Op::And);
  match.expect(bits[0], Op::NumberToBits, {a});
  match.expect(bits[1], Op::NumberToBits, {b});

  const auto [takes_a, if_true, if_false] = match.operands(select.operands[2], Op::Select);
  const std::array reasons = match.operands(takes_a, Op::Or);
  match.expect(reasons[0], Op::Less, {is_min ? a : b, is_min ? b : a});
  match.expect(match.operands(reasons[1], Op::Not)[0], Op::Equal, {b, b});
  return match.holds && if_true == a && if_false == b;
}

} // namespace

const Apply* find_rotation(const Variations& variations, const Apply& apply) {
  if (apply.op != Op::Or)
    return nullptr;
  const auto* left = variations.definition<Apply>(apply.operands[0]);
  const auto* right = variations.definition<Apply>(apply.operands[1]);
  if (!left || !right)
    return nullptr;
  if (right->op == Op::ShiftLeft)
    std::swap(left, right);
  if (left->op != Op::ShiftLeft || right->op != Op::ShiftRightUnsigned ||
      left->operands[0] != right->operands[0])
    return nullptr;
  const auto* up = variations.definition<Literal>(left->operands[1]);
  const auto* down = variations.definition<Literal>(right->operands[1]);
  return up && down && (up->bits + down->bits) % 32 == 0 ? left : nullptr;
}

std::optional<Apply> find_extremum(const Variations& variations, const Apply& apply) {
  const auto* tie =
      apply.op == Op::Select ? variations.definition<Apply>(apply.operands[0]) : nullptr;
  if (tie && tie->op == Op::Equal)
    for (const Op op : {Op::Min, Op::Max})
      if (const Apply extremum{op, tie->operands}; is_expansion(variations, apply, extremum))
        return extremum;
  return std::nullopt;
}

} // namespace brooksim::core
