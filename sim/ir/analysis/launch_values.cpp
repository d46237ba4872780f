#include "sim/ir/analysis/launch_values.h"

#include "base/match.h"
#include "sim/ir/analysis/affine.h"
#include "sim/ir/analysis/folding.h"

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

/// Whether the arm only sets a region's results, and leaves.
bool is_plain_exit(const Block& arm) {
  return !arm.empty() && std::holds_alternative<Leave>(arm.back().node) &&
         std::all_of(arm.begin(), arm.end() - 1,
                     [](const Stmt& stmt) { return std::holds_alternative<Write>(stmt.node); });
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
      as_defined_(kernel.values.size()), bits_(kernel.values.size()),
      definitions_(kernel.values.size()), variables_(kernel.variables.size()) {
  statements(kernel.body);
}

std::optional<std::int64_t> LaunchValues::number(Value value) const {
  const Known& known = (*this)[value];
  return known && known->is_constant() ? std::optional(known->rest.low) : std::nullopt;
}

void LaunchValues::statements(std::span<const Stmt> block) {
  for (const Stmt& stmt : block) {
    reached_.push_back(&stmt);
    match(
        stmt.node, [&](const Let& let) { define(let); },
        [&](const Declare& declare) { variables_[index(declare.variable)] = {}; },
        [&](const Write& write) { variables_[index(write.variable)].add((*this)[write.value]); },
        [&](const If& branch) {
          const std::optional<std::int64_t> holds = number(branch.condition);
          if (holds != 0)
            statements(branch.then_block);
          if (holds != 1)
            statements(branch.else_block);
        },
        [&](const Region& region) { region.repeats ? loop(region.body) : statements(region.body); },
        [](const auto&) {});
  }
}

void LaunchValues::define(const Let& let) {
  const Kind kind = kernel_.kind(let.result);
  definitions_[index(let.result)] = &let.definition;
  bits_[index(let.result)] = fold(let.definition);
  values_[index(let.result)] = as_defined_[index(let.result)] =
      exact(kind, definition(kind, let.definition));
}

void LaunchValues::loop(const Block& body) {
  const std::vector<Induction> inductions = find_inductions(body);
  const auto first_effect = std::ranges::find_if_not(body, [](const Stmt& stmt) {
    return std::holds_alternative<Let>(stmt.node) || std::holds_alternative<Declare>(stmt.node);
  });
  const auto* test = first_effect == body.end() ? nullptr : std::get_if<If>(&first_effect->node);
  const std::optional<std::int64_t> trips = test ? count_trips(*test, inductions) : std::nullopt;
  if (!trips)
    return statements(body);

  for (const Induction& induction : inductions)
    variables_[index(induction.variable)].contents = after_steps(induction, *trips);
  statements({body.begin(), first_effect + 1});
  for (const Induction& induction : inductions)
    if (Known& read = values_[index(induction.read)])
      read = after_steps(induction, std::max<std::int64_t>(*trips - 1, 0));
  statements({first_effect + 1, body.end()});
}

/// Forgets all that the loop carries, and works out its definitions ahead of the real walk. What is
/// still known of them holds in every trip, as a step or a bound must. An inner loop's variables
/// are forgotten too, until the walk meets their Declare.
std::vector<LaunchValues::Induction> LaunchValues::find_inductions(const Block& body) {
  std::vector<std::pair<const Write*, Known>> carried;
  for (const Stmt& stmt : body)
    if (const auto* write = std::get_if<Write>(&stmt.node)) {
      KnownUnion& variable = variables_[index(write->variable)];
      carried.emplace_back(write, variable.contents);
      variable.add(std::nullopt);
    }
  for (const Stmt& stmt : body)
    if (const auto* let = std::get_if<Let>(&stmt.node))
      define(*let);

  std::vector<Induction> inductions;
  for (const auto& [write, first] : carried) {
    const auto* sum = defined_as<Apply>(write->value);
    if (!first || !sum || (sum->op != Op::Add && sum->op != Op::Subtract))
      continue;
    const auto* read = defined_as<Read>(sum->operands[0]);
    const std::optional<std::int64_t> step = number(sum->operands[1]);
    if (read && read->variable == write->variable && step &&
        !kernel_.stays_in_memory(write->variable))
      inductions.push_back(
          {write->variable, sum->operands[0], *first, sum->op == Op::Add ? *step : -*step});
  }
  return inductions;
}

/// At most how often any instance gets past the test, if that compares an induction variable.
std::optional<std::int64_t> LaunchValues::count_trips(const If& test,
                                                      std::span<const Induction> inductions) const {
  const auto* comparison = defined_as<Apply>(test.condition);
  const bool stays_if_true = test.then_block.empty() && is_plain_exit(test.else_block);
  const bool stays_if_false = test.else_block.empty() && is_plain_exit(test.then_block);
  if (!comparison || (comparison->op != Op::Less && comparison->op != Op::LessEqual) ||
      (!stays_if_true && !stays_if_false))
    return std::nullopt;
  const Value lesser = comparison->operands[stays_if_true ? 0 : 1];
  const Value greater = comparison->operands[stays_if_true ? 1 : 0];
  const bool stays_if_equal = (comparison->op == Op::LessEqual) == stays_if_true;

  for (const Induction& counter : inductions) {
    const bool rises = counter.read == lesser && counter.step > 0;
    const bool falls = counter.read == greater && counter.step < 0;
    const Known& bound = (*this)[rises ? greater : lesser];
    if ((!rises && !falls) || !bound)
      continue;
    const std::int64_t pace = std::abs(counter.step);
    const std::int64_t gap =
        range_of((*bound + counter.first * -1) * (rises ? 1 : -1)).high + stays_if_equal;
    const std::int64_t trips = (std::max<std::int64_t>(gap, 0) + pace - 1) / pace;
    // A counter that rounds or wraps may never get there.
    return after_steps(counter, trips) ? std::optional(trips) : std::nullopt;
  }
  return std::nullopt;
}

Known LaunchValues::after_steps(const Induction& induction, std::int64_t at_most) const {
  return exact(kernel_.kind(induction.variable),
               induction.first + Affine{{}, {0, at_most}} * induction.step);
}

std::optional<Bits> LaunchValues::fold(const Let::Definition& definition) const {
  using Result = std::optional<Bits>;
  return match(
      definition, [](const Literal& literal) -> Result { return literal.bits; },
      [&](const Constant& source) -> Result { return launch_.constants[source.slot]; },
      [&](const Apply& apply) { return evaluate_known(kernel_, apply, bits_); },
      [](const auto&) { return Result(); });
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
  const bool are_equal = difference.low == 0 && difference.high == 0;
  const bool are_apart = difference.low > 0 || difference.high < 0;
  if (op == Op::Equal)
    return truth(are_equal, are_apart);
  if (op == Op::NotEqual)
    return truth(are_apart, are_equal);
  if (op == Op::Not)
    return Affine::constant(1) + a * -1;
  if (op == Op::And)
    return Affine{{}, {a.rest.low & b.rest.low, a.rest.high & b.rest.high}};
  if (op == Op::Or)
    return Affine{{}, {a.rest.low | b.rest.low, a.rest.high | b.rest.high}};
  return std::nullopt;
}

/// Forgets a value that a number of its kind could not hold. That also bounds every term of it,
/// so that nothing here overflows, and lets an Int hold the difference of any two known values.
Known LaunchValues::exact(Kind kind, const Known& value) const {
  const std::int64_t limit = kind == Kind::Float ? 1 << 24 : (1 << 30) - 1;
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
