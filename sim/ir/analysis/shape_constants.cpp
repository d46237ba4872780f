#include "sim/ir/analysis/shape_constants.h"

#include "sim/ir/walk.h"

#include <cstdlib>

namespace brooksim::core {
namespace {

/// An estimate. Two such loops, one in the other, are as much as unroll_loops() will take.
constexpr std::int64_t max_short_bound = 8;

bool is_division(Op op) { return op == Op::DivideUnsigned || op == Op::RemainderUnsigned; }

} // namespace

ShapeConstants::ShapeConstants(const Kernel& kernel)
    : kernel_(kernel), definitions_(kernel.values.size()), is_invariant_(kernel.values.size()) {
  for_each_statement(kernel.body, [&](const Stmt& stmt) {
    const auto* let = std::get_if<Let>(&stmt.node);
    if (!let)
      return;
    definitions_[index(let->result)] = &let->definition;
    const auto* apply = definition_in<Apply>(stmt);
    bool is_invariant = apply || definition_in<Literal>(stmt) || definition_in<Constant>(stmt);
    for_each_operand(stmt, [&](Value operand) { is_invariant &= is_invariant_[index(operand)]; });
    is_invariant_[index(let->result)] = is_invariant;
    if (apply && is_division(apply->op) && !is_invariant)
      if (const Value divisor = apply->operands[1];
          is_invariant_[index(divisor)] && !definition<Literal>(divisor))
        divisors_.push_back(divisor);
  });
  for_each_statement(kernel.body, [&](const Stmt& stmt) {
    if (const auto* region = std::get_if<Region>(&stmt.node); region && region->repeats)
      note_bounds(*region);
  });
}

/// What the loop's tests compare with, if it loads. No other loop is unrolled.
void ShapeConstants::note_bounds(const Region& loop) {
  bool loads = false;
  for_each_statement(loop.body,
                     [&](const Stmt& stmt) { loads |= std::holds_alternative<Load>(stmt.node); });
  if (!loads)
    return;
  for (const Stmt& stmt : loop.body)
    if (const auto* test = std::get_if<If>(&stmt.node))
      for_each_block(stmt, [&](const Block& arm) {
        if (!arm.empty() && std::holds_alternative<Leave>(arm.back().node))
          note_tested(test->condition);
      });
}

void ShapeConstants::note_tested(Value condition) {
  const auto* test = definition<Apply>(condition);
  if (test && test->op == Op::Not)
    test = definition<Apply>(test->operands[0]);
  for (unsigned i = 0; test && i < arity(test->op); ++i)
    if (const Value operand = test->operands[i]; is_invariant_[index(operand)] &&
                                                 kernel_.kind(operand) != Kind::Bool &&
                                                 !definition<Literal>(operand))
      bounds_.push_back(operand);
}

/// `x < 0` or `x < -x`, as a signed division has around the unsigned one.
bool ShapeConstants::is_sign_test(const Apply& apply) const {
  if (apply.op != Op::Less || kernel_.kind(apply.operands[0]) != Kind::Int)
    return false;
  const auto* literal = definition<Literal>(apply.operands[1]);
  const auto* negation = definition<Apply>(apply.operands[1]);
  return (literal && literal->bits == 0) || (negation && negation->op == Op::Negate);
}

std::vector<Assumption> ShapeConstants::assumptions(const LaunchFacts& launch) const {
  if (divisors_.empty() && bounds_.empty())
    return {};
  const LaunchValues values(kernel_, launch);
  std::vector<Value> wanted = divisors_;
  for (const Value bound : bounds_)
    if (const auto number = values.number(bound); number && std::abs(*number) <= max_short_bound)
      wanted.push_back(bound);
  if (wanted.empty())
    return {};

  std::vector<bool> is_seen(kernel_.values.size()), is_fixed(kernel_.constants.size());
  while (!wanted.empty()) {
    const Value value = wanted.back();
    wanted.pop_back();
    if (is_seen[index(value)])
      continue;
    is_seen[index(value)] = true;
    if (const auto* constant = definition<Constant>(value))
      is_fixed[constant->slot] = true;
    else if (const auto* apply = definition<Apply>(value))
      wanted.insert(wanted.end(), apply->operands.begin(),
                    apply->operands.begin() + arity(apply->op));
  }

  std::vector<Assumption> result;
  for (const Stmt* stmt : values.reached()) {
    const auto* let = std::get_if<Let>(&stmt->node);
    const auto* constant = definition_in<Constant>(*stmt);
    const auto* apply = definition_in<Apply>(*stmt);
    if (constant && is_fixed[constant->slot])
      result.push_back({let->result, launch.constants[constant->slot]});
    else if (apply && !is_invariant_[index(let->result)] &&
             (apply->op == Op::DivideUnsigned || is_sign_test(*apply)))
      if (const std::optional<std::int64_t> number = values.number(let->result))
        result.push_back({let->result, static_cast<std::uint32_t>(*number)});
  }
  return result;
}

} // namespace brooksim::core
