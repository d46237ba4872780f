#include "sim/ir/analysis/launch_values.h"

#include "base/match.h"
#include "sim/ir/analysis/affine.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace brooksim::core {
namespace {

Known either(const Known& a, const Known& b) {
  if (!a || !b || a->steps != b->steps)
    return std::nullopt;
  return Affine{a->steps,
                {std::min(a->rest.low, b->rest.low), std::max(a->rest.high, b->rest.high)}};
}

Known number_in(Kind kind, Bits bits) {
  const auto word = static_cast<std::uint32_t>(bits);
  if (!is_real(kind))
    return Affine::constant(static_cast<std::int32_t>(word));
  const auto real = std::bit_cast<float>(word);
  const bool is_whole =
      kind == Kind::Float && std::abs(real) <= 0x1p24F && real == std::trunc(real);
  return is_whole ? Known(Affine::constant(static_cast<std::int64_t>(real))) : std::nullopt;
}

} // namespace

Affine operator*(Affine a, std::int64_t factor) {
  for (std::int64_t& step : a.steps)
    step *= factor;
  a.rest = {std::min(a.rest.low * factor, a.rest.high * factor),
            std::max(a.rest.low * factor, a.rest.high * factor)};
  return a;
}

Affine operator+(Affine a, const Affine& b) {
  for (unsigned axis = 0; axis < 3; ++axis)
    a.steps[axis] += b.steps[axis];
  a.rest = {a.rest.low + b.rest.low, a.rest.high + b.rest.high};
  return a;
}

void KnownUnion::add(const Known& value) {
  contents = is_written ? either(contents, value) : value;
  is_written = true;
}

LaunchValues::LaunchValues(const Kernel& kernel, const LaunchFacts& launch)
    : kernel_(kernel), launch_(launch), values_(kernel.values.size()),
      variables_(kernel.variables.size()) {
  statements(kernel.body);
}

std::optional<std::int64_t> LaunchValues::number(Value value) const {
  const Known& known = (*this)[value];
  return known && known->is_constant() ? std::optional(known->rest.low) : std::nullopt;
}

void LaunchValues::statements(const Block& block) {
  for (const Stmt& stmt : block) {
    reached_.push_back(&stmt);
    match(
        stmt.node,
        [&](const Let& let) {
          const Kind kind = kernel_.kind(let.result);
          values_[index(let.result)] = exact(kind, definition(kind, let.definition));
        },
        [&](const Write& write) { variables_[index(write.variable)].add((*this)[write.value]); },
        [&](const If& branch) {
          const std::optional<std::int64_t> holds = number(branch.condition);
          if (holds != 0)
            statements(branch.then_block);
          if (holds != 1)
            statements(branch.else_block);
        },
        [&](const Region& region) {
          for (const Stmt& inner : region.body) // What a loop carries may become anything.
            if (const auto* write = std::get_if<Write>(&inner.node); write && region.repeats)
              variables_[index(write->variable)].add(std::nullopt);
          statements(region.body);
        },
        [](const auto&) {});
  }
}

Known LaunchValues::definition(Kind kind, const Let::Definition& definition) const {
  return match(
      definition, [&](const Literal& literal) { return number_in(kind, literal.bits); },
      [&](const Constant& source) { return number_in(kind, launch_.constants[source.slot]); },
      [&](const Read& read) {
        return kernel_.stays_in_memory(read.variable) ? Known()
                                                      : variables_[index(read.variable)].contents;
      },
      [&](const Apply& apply) { return operation(apply); },
      [&](const Position& position) -> Known {
        Affine result = Affine::constant(launch_.positions.origin[position.axis]);
        result.steps[position.axis] = launch_.positions.extent[position.axis] > 1 ? 1 : 0;
        return result;
      },
      [&](const PositionInGroup&) -> Known {
        return Affine{{}, {0, std::max<std::int64_t>(kernel_.group_size, 1) - 1}};
      },
      [&](const Size& size) -> Known {
        const MemoryInfo& memory = kernel_.memories[index(size.memory)];
        if (memory.access == Access::Shared)
          return std::nullopt;
        return Affine::constant(launch_.extents[index(size.memory)][size.axis]);
      });
}

Known LaunchValues::operation(const Apply& apply) const {
  const Known& a = (*this)[apply.operands[0]];
  const Known& b = (*this)[apply.operands[std::min(arity(apply.op), 2U) - 1]];
  if (apply.op == Op::Select) {
    const Known& c = (*this)[apply.operands[2]];
    return a && a->is_constant() ? (a->rest.low != 0 ? b : c) : either(b, c);
  }
  if (!a || !b)
    return std::nullopt;
  const Kind kind = kernel_.kind(apply.operands[0]);
  if (!is_real(kind) && a->is_constant() && b->is_constant()) {
    const auto word = [](const Known& number) {
      return static_cast<std::uint32_t>(number->rest.low);
    };
    return number_in(result_kind(apply.op, kind), evaluate(apply.op, kind, word(a), word(b)));
  }

  return result_kind(apply.op, kind) == Kind::Bool ? condition(apply.op, *a, *b)
                                                   : arithmetic(apply.op, *a, *b);
}

Known LaunchValues::arithmetic(Op op, const Affine& a, const Affine& b) const {
  switch (affine_rule(op)) {
  case AffineRule::Sum: return a + b;
  case AffineRule::Difference: return a + b * -1;
  case AffineRule::Negation: return a * -1;
  case AffineRule::Product:
    return b.is_constant() ? a * b.rest.low : a.is_constant() ? b * a.rest.low : Known();
  case AffineRule::Shift:
    return b.is_constant() ? a * (std::int64_t{1} << (b.rest.low & 31)) : Known();
  case AffineRule::Rounding:
  case AffineRule::ToFloat:
  case AffineRule::ToInteger: return a;
  case AffineRule::UnsignedConversion: return is_natural(a) ? a : Known();
  case AffineRule::None: break;
  }
  return bound(op, a, b);
}

/// For the operations that lose the steps, but keep a range.
Known LaunchValues::bound(Op op, const Affine& a, const Affine& b) const {
  const Range left = range_of(a), right = range_of(b);
  if (left.low < 0 || right.low < 0)
    return std::nullopt;
  if (op == Op::DivideUnsigned && right.low > 0)
    return Affine{{}, {left.low / right.high, left.high / right.low}};
  if (op == Op::RemainderUnsigned && right.low > 0)
    return left.high < right.low ? a : Affine{{}, {0, right.high - 1}};
  if (op == Op::Xor) {
    const auto largest = static_cast<std::uint64_t>(std::max(left.high, right.high));
    return Affine{{}, {0, (std::int64_t{1} << std::bit_width(largest)) - 1}};
  }
  return std::nullopt;
}

Known LaunchValues::condition(Op op, const Affine& a, const Affine& b) const {
  const Range difference = range_of(a + b * -1);
  const auto truth = [](bool always, bool never) { return Affine{{}, {always, !never}}; };
  if (op == Op::Less || (op == Op::LessUnsigned && is_natural(a) && is_natural(b)))
    return truth(difference.high < 0, difference.low >= 0);
  if (op == Op::LessEqual)
    return truth(difference.high <= 0, difference.low > 0);
  if (op == Op::Not)
    return Affine::constant(1) + a * -1;
  if (op == Op::And)
    return Affine{{}, {a.rest.low & b.rest.low, a.rest.high & b.rest.high}};
  if (op == Op::Or)
    return Affine{{}, {a.rest.low | b.rest.low, a.rest.high | b.rest.high}};
  return std::nullopt;
}

/// Forgets a value that a number of its kind could not hold. That also bounds every term of it,
/// so that nothing here overflows.
Known LaunchValues::exact(Kind kind, const Known& value) const {
  const std::int64_t limit = kind == Kind::Float ? 1 << 24 : 1 << 30;
  return value && lies_in(*value, -limit, limit) ? value : std::nullopt;
}

bool LaunchValues::lies_in(const Affine& value, std::int64_t low, std::int64_t high) const {
  const Range range = range_of(value);
  return range.low >= low && range.high <= high;
}

Range LaunchValues::range_of(const Affine& value) const {
  Range range = value.rest;
  for (unsigned axis = 0; axis < 3; ++axis) {
    const std::int64_t travel = value.steps[axis] * (launch_.positions.extent[axis] - 1);
    (travel < 0 ? range.low : range.high) += travel;
  }
  return range;
}

} // namespace brooksim::core
