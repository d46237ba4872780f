// The kernel is run once on symbols, with the launch's real constants and sizes. A value is known
// as a * x + b * y + c * z + something in a range. If every scatter address has the same a, b and
// c, and each axis steps further than the smaller ones and the range can reach, none can meet. Nor
// can they if the coordinates, each taken alone, tell every axis of the position between them.

#include "sim/jit/collisions.h"

#include "grammar/match.h"
#include "sim/model/walk.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace brooksim::jit {
namespace {

using namespace core;

struct Range {
  std::int64_t low = 0, high = 0;
};

/// A whole number: of any kind, without wrapping or rounding. Positions count from the first one.
struct Affine {
  std::array<std::int64_t, 3> steps{};
  Range rest;

  bool is_constant() const { return steps == decltype(steps){} && rest.low == rest.high; }
};
using Known = std::optional<Affine>;

Affine constant(std::int64_t number) { return {{}, {number, number}}; }

Affine scaled(Affine a, std::int64_t factor) {
  for (std::int64_t& step : a.steps)
    step *= factor;
  a.rest = {std::min(a.rest.low * factor, a.rest.high * factor),
            std::max(a.rest.low * factor, a.rest.high * factor)};
  return a;
}

Affine sum(Affine a, const Affine& b) {
  for (unsigned axis = 0; axis < 3; ++axis)
    a.steps[axis] += b.steps[axis];
  a.rest = {a.rest.low + b.rest.low, a.rest.high + b.rest.high};
  return a;
}

Known either(const Known& a, const Known& b) {
  if (!a || !b || a->steps != b->steps)
    return std::nullopt;
  return Affine{a->steps,
                {std::min(a->rest.low, b->rest.low), std::max(a->rest.high, b->rest.high)}};
}

Known number_in(Kind kind, Bits bits) {
  const auto word = static_cast<std::uint32_t>(bits);
  if (!is_real(kind))
    return constant(static_cast<std::int32_t>(word));
  const auto real = std::bit_cast<float>(word);
  const bool is_whole =
      kind == Kind::Float && std::abs(real) <= 0x1p24F && real == std::trunc(real);
  return is_whole ? Known(constant(static_cast<std::int64_t>(real))) : std::nullopt;
}

class Prover {
public:
  Prover(const Kernel& kernel, const Launch& launch, const Box& positions)
      : kernel_(kernel), launch_(launch), positions_(positions), values_(kernel.values.size()),
        variables_(kernel.variables.size()) {}

  ScatterProof prove() && {
    statements(kernel_.body);
    return {may_collide(), std::move(passed_checks_)};
  }

private:
  bool may_collide() const {
    if (!cells_.is_written)
      return false;
    std::array<bool, 3> is_told{};
    for (const Union& number : {cells_, coordinates_[0], coordinates_[1], coordinates_[2]})
      if (number.contents && tells_positions(*number.contents))
        for (unsigned axis = 0; axis < 3; ++axis)
          is_told[axis] |= number.contents->steps[axis] != 0;
    return std::ranges::any_of(std::array{0, 1, 2}, [&](int axis) {
      return !is_told[axis] && positions_.extent[axis] > 1;
    });
  }

  /// Whether instances that differ on an axis that the number steps along get different numbers.
  bool tells_positions(const Affine& number) const {
    std::array<std::pair<std::int64_t, std::int64_t>, 3> axes;
    for (unsigned axis = 0; axis < 3; ++axis)
      axes[axis] = {std::abs(number.steps[axis]), positions_.extent[axis] - 1};
    std::ranges::sort(axes);
    std::int64_t reach = number.rest.high - number.rest.low;
    for (const auto& [step, last] : axes) {
      if (step != 0 && step <= reach)
        return false;
      reach += step * last;
    }
    return true;
  }

  /// Covers everything that has been written to it.
  struct Union {
    bool is_written = false;
    Known contents;

    void add(const Known& value) {
      contents = is_written ? either(contents, value) : value;
      is_written = true;
    }
  };

  void statements(const Block& block) {
    for (const Stmt& stmt : block)
      match(
          stmt.node,
          [&](const Let& let) {
            const Kind kind = kernel_.kind(let.result);
            const Known& value = values_[index(let.result)] =
                exact(kind, definition(kind, let.definition));
            const auto* apply = std::get_if<Apply>(&let.definition);
            if (apply && apply->op == Op::LessUnsigned && value && value->rest.low == 1)
              passed_checks_.push_back(let.result);
          },
          [&](const Write& write) { variables_[index(write.variable)].add(known(write.value)); },
          [&](const Load& load) { access(load.memory, load.coordinates, true); },
          [&](const Store& store) { access(store.memory, store.coordinates, false); },
          [&](const If& branch) {
            const Range condition = range_of(known(branch.condition).value_or(Affine{{}, {0, 1}}));
            if (condition.high != 0)
              statements(branch.then_block);
            if (condition.low == 0)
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

  void access(Memory memory, const std::vector<Value>& coordinates, bool clamps) {
    if (kernel_.memories[index(memory)].access != Access::Scatter)
      return;
    const Extent& extent = launch_.buffers[index(memory)]->extent;
    Known cell = constant(0);
    for (std::size_t axis = 3; axis-- > 0;) {
      Known coordinate = axis < coordinates.size() ? known(coordinates[axis]) : constant(0);
      if (coordinate && clamps && !lies_in(*coordinate, 0, extent[axis] - 1))
        coordinate = std::nullopt;
      coordinates_[axis].add(coordinate);
      cell = cell && coordinate ? sum(scaled(*cell, extent[axis]), *coordinate) : Known();
    }
    cells_.add(cell);
  }

  Known definition(Kind kind, const Let::Definition& definition) const {
    return match(
        definition, [&](const Literal& literal) { return number_in(kind, literal.bits); },
        [&](const Constant& source) { return number_in(kind, launch_.constants[source.slot]); },
        [&](const Read& read) { return variables_[index(read.variable)].contents; },
        [&](const Apply& apply) { return operation(apply); },
        [&](const Position& position) -> Known {
          Affine result = constant(positions_.origin[position.axis]);
          result.steps[position.axis] = positions_.extent[position.axis] > 1 ? 1 : 0;
          return result;
        },
        [&](const PositionInGroup&) -> Known {
          return Affine{{}, {0, std::max<std::int64_t>(kernel_.group_size, 1) - 1}};
        },
        [&](const Size& size) -> Known {
          const MemoryInfo& memory = kernel_.memories[index(size.memory)];
          if (memory.access == Access::Shared)
            return std::nullopt;
          return constant(launch_.buffers[index(size.memory)]->extent[size.axis]);
        });
  }

  Known operation(const Apply& apply) const {
    const Known& a = known(apply.operands[0]);
    const Known& b = known(apply.operands[std::min(arity(apply.op), 2U) - 1]);
    if (apply.op == Op::Select) {
      const Known& c = known(apply.operands[2]);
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

    const Range difference = range_of(sum(*a, scaled(*b, -1)));
    const auto truth = [](bool always, bool never) { return Affine{{}, {always, !never}}; };
    const bool is_natural = range_of(*a).low >= 0 && range_of(*b).low >= 0;
    switch (apply.op) {
    case Op::Add: return sum(*a, *b);
    case Op::Subtract: return sum(*a, scaled(*b, -1));
    case Op::Negate: return scaled(*a, -1);
    case Op::Multiply:
      return b->is_constant()   ? scaled(*a, b->rest.low)
             : a->is_constant() ? scaled(*b, a->rest.low)
                                : Known();
    case Op::ShiftLeft:
      return b->is_constant() ? scaled(*a, std::int64_t{1} << (b->rest.low & 31)) : Known();
    case Op::LessUnsigned:
      return is_natural ? truth(difference.high < 0, difference.low >= 0) : Known();
    case Op::Less: return truth(difference.high < 0, difference.low >= 0);
    case Op::LessEqual: return truth(difference.high <= 0, difference.low > 0);
    case Op::Not: return kind == Kind::Bool ? sum(constant(1), scaled(*a, -1)) : Known();
    case Op::And:
    case Op::Or: {
      const auto pick = [&](auto x, auto y) { return apply.op == Op::And ? x & y : x | y; };
      const Range rest{pick(a->rest.low, b->rest.low), pick(a->rest.high, b->rest.high)};
      return kind == Kind::Bool ? Affine{{}, rest} : Known();
    }
    case Op::UnsignedToFloat:
    case Op::FloatToUnsigned: return is_natural ? a : Known();
    case Op::Canonicalize:
    case Op::Floor:
    case Op::Truncate:
    case Op::SignedToFloat:
    case Op::FloatToSigned: return a;
    default: return std::nullopt;
    }
  }

  /// Forgets a value that a number of its kind could not hold. That also bounds every term of it,
  /// so that nothing here overflows.
  Known exact(Kind kind, const Known& value) const {
    const std::int64_t limit = kind == Kind::Float ? 1 << 24 : 1 << 30;
    return value && lies_in(*value, -limit, limit) ? value : std::nullopt;
  }

  bool lies_in(const Affine& value, std::int64_t low, std::int64_t high) const {
    const Range range = range_of(value);
    return range.low >= low && range.high <= high;
  }

  Range range_of(const Affine& value) const {
    Range range = value.rest;
    for (unsigned axis = 0; axis < 3; ++axis) {
      const std::int64_t travel = value.steps[axis] * (positions_.extent[axis] - 1);
      (travel < 0 ? range.low : range.high) += travel;
    }
    return range;
  }

  const Known& known(Value value) const { return values_[index(value)]; }

  const Kernel& kernel_;
  const Launch& launch_;
  const Box& positions_;
  std::vector<Known> values_;
  std::vector<Union> variables_;
  std::vector<Value> passed_checks_;
  Union cells_;                      ///< The numbers of the elements that are touched,
  std::array<Union, 3> coordinates_; ///< and their coordinates.
};

} // namespace

ScatterProof prove_scatter(const Kernel& kernel, const Launch& launch, const Box& positions) {
  return Prover(kernel, launch, positions).prove();
}

} // namespace brooksim::jit
