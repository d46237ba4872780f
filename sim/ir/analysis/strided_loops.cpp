// The loop's body is walked twice. The first walk finds the invariant values, and so the induction
// variables: those to which each iteration adds such a value. The second follows these.

#include "sim/ir/analysis/strided_loops.h"

#include "base/match.h"
#include "sim/ir/analysis/affine.h"
#include "sim/ir/builder.h"
#include "sim/ir/walk.h"

#include <algorithm>

namespace brooksim::core {
namespace {

/// How a value changes as the loop runs. One without a step is invariant, and may be of any kind.
struct Evolution {
  Term first;
  std::optional<Term> step;
  std::set<Recurrence> floats; ///< As in StridedLoop.
};

using MaybeEvolution = std::optional<Evolution>;

/// The variables that a block writes or declares, at any depth, and how often.
std::map<Variable, unsigned> count_writes(const Block& block) {
  std::map<Variable, unsigned> counts;
  for_each_statement(block, [&](const Stmt& stmt) {
    if (const auto* write = std::get_if<Write>(&stmt.node))
      ++counts[write->variable];
    else if (const auto* declare = std::get_if<Declare>(&stmt.node))
      ++counts[declare->variable];
  });
  return counts;
}

class StrideFinder {
public:
  StrideFinder(Builder& builder, const Region& loop) : builder_(builder), loop_(loop) {}

  StridedLoop find() && {
    result_.preheader = builder_.block([&] {
      forget_writes(loop_.body);
      walk(loop_.body);
      find_induction_variables();
      for (const Stmt& stmt : loop_.body) {
        statement(stmt);
        const auto* branch = std::get_if<If>(&stmt.node);
        if (branch && !tested_ && is_exit(branch->else_block))
          tested_ = take_test(branch->condition);
      }
    });
    return std::move(result_);
  }

private:
  bool is_exit(const Block& block) const {
    const auto* leave = block.size() == 1 ? std::get_if<Leave>(&block[0].node) : nullptr;
    return leave && leave->label == loop_.label;
  }

  template <class Definition>
  const Definition* defined_as(Value value) const {
    const auto found = definitions_.find(value);
    return found == definitions_.end() ? nullptr : std::get_if<Definition>(found->second);
  }

  MaybeEvolution evolution(Value value) const {
    const auto found = evolutions_.find(value);
    return found == evolutions_.end() ? Evolution{builder_.term(value)} : found->second;
  }

  static Term step_of(const Evolution& evolution) {
    return evolution.step ? *evolution.step : evolution.first.like(0);
  }
  /// What it takes for arithmetic on the value to be exact.
  static std::set<Recurrence> floats_behind(const Evolution& evolution) {
    std::set<Recurrence> floats = evolution.floats;
    if (evolution.first.kind() == Kind::Float)
      floats.insert({evolution.first, step_of(evolution)});
    return floats;
  }

  /// As Ints, and the result now relies on it.
  Recurrence take(const Evolution& evolution) {
    result_.floats.merge(floats_behind(evolution));
    if (evolution.first.kind() == Kind::Int)
      return {evolution.first, step_of(evolution)};
    return {apply(Op::FloatToSigned, evolution.first),
            apply(Op::FloatToSigned, step_of(evolution))};
  }

  void forget_writes(const Block& block) {
    for (const auto& [variable, count] : count_writes(block))
      contents_[variable] = std::nullopt;
  }

  void find_induction_variables() {
    forget_writes(loop_.body);
    const std::map<Variable, unsigned> writes = count_writes(loop_.body);
    for (const Stmt& stmt : loop_.body) {
      const auto* write = std::get_if<Write>(&stmt.node);
      const auto* sum = write ? defined_as<Apply>(write->value) : nullptr;
      if (!sum || (sum->op != Op::Add && sum->op != Op::Subtract) ||
          builder_.kernel().kind(write->variable) == Kind::Double || writes.at(write->variable) > 1)
        continue;
      const auto* read = defined_as<Read>(sum->operands[0]);
      const MaybeEvolution step = evolution(sum->operands[1]);
      if (read && read->variable == write->variable && step)
        contents_[write->variable] = Evolution{builder_.read(write->variable),
                                               sum->op == Op::Add ? step->first : -step->first};
    }
  }

  bool take_test(Value condition) {
    const auto* test = defined_as<Apply>(condition);
    if (test && test->op == Op::And)
      return take_test(test->operands[0]) || take_test(test->operands[1]);
    if (!test || (test->op != Op::Less && test->op != Op::LessEqual))
      return false;
    const MaybeEvolution lesser = evolution(test->operands[0]),
                         greater = evolution(test->operands[1]);
    if (!lesser || !greater || (!lesser->step && !greater->step))
      return false;
    result_.test = condition;
    result_.lesser = take(*lesser);
    result_.greater = take(*greater);
    result_.or_equal = test->op == Op::LessEqual;
    return true;
  }

  void walk(const Block& block) {
    for (const Stmt& stmt : block)
      statement(stmt);
  }

  void statement(const Stmt& stmt) {
    match(
        stmt.node,
        [&](const Let& let) {
          definitions_[let.result] = &let.definition;
          if (MaybeEvolution& known = evolutions_[let.result]; !known)
            known = derive(let);
        },
        [&](const Declare& declare) { contents_[declare.variable] = std::nullopt; },
        [&](const Write& write) { contents_[write.variable] = evolution(write.value); },
        [&](const Load& load) {
          for (const Value result : load.results)
            evolutions_[result] = std::nullopt;
          if (tested_)
            take_load(load);
        },
        [](const auto&) {});
    for_each_block(stmt, [&](const Block& inner) {
      walk(inner);
      forget_writes(inner);
    });
  }

  MaybeEvolution derive(const Let& let) {
    if (const auto* read = std::get_if<Read>(&let.definition))
      if (const auto written = contents_.find(read->variable); written != contents_.end())
        return written->second;
    const auto* apply = std::get_if<Apply>(&let.definition);
    if (!apply)
      return Evolution{builder_.define(builder_.kernel().kind(let.result), let.definition)};

    std::vector<Evolution> operands;
    std::array<Value, 3> firsts{};
    for (unsigned i = 0; i < arity(apply->op); ++i) {
      const MaybeEvolution operand = evolution(apply->operands[i]);
      if (!operand)
        return std::nullopt;
      operands.push_back(*operand);
      firsts[i] = operand->first;
    }
    Evolution result{builder_.apply(apply->op, firsts[0], firsts[1], firsts[2])};
    if (!is_moving(operands))
      return result;
    result.step = step_of_result(apply->op, operands.front(), operands.back());
    if (!result.step)
      return std::nullopt;
    for (const Evolution& operand : operands)
      result.floats.merge(floats_behind(operand));
    return result;
  }

  static bool is_moving(const std::vector<Evolution>& evolutions) {
    return std::ranges::any_of(evolutions, [](const Evolution& it) { return it.step.has_value(); });
  }

  static std::optional<Term> step_of_result(Op op, const Evolution& a, const Evolution& b) {
    switch (affine_rule(op)) {
    case AffineRule::Sum:
    case AffineRule::Difference: return apply(op, step_of(a), step_of(b));
    case AffineRule::Product:
      if (!a.step)
        return a.first * *b.step;
      [[fallthrough]];
    case AffineRule::Shift:
      return b.step ? std::nullopt : std::optional(apply(op, *a.step, b.first));
    case AffineRule::ToFloat:
    case AffineRule::ToInteger: return apply(op, *a.step);
    // A step that is not whole costs every load of the loop its fast copy. A Floor comes of a float
    // index, but a Truncate of the quotient in fmod().
    case AffineRule::Rounding: return op == Op::Floor ? a.step : std::nullopt;
    case AffineRule::Negation:           // Not followed.
    case AffineRule::UnsignedConversion: // Nothing checks the sign.
    case AffineRule::None: break;
    }
    return std::nullopt;
  }

  void take_load(const Load& load) {
    std::vector<Evolution> evolutions;
    for (const Value coordinate : load.coordinates) {
      const MaybeEvolution found = evolution(coordinate);
      if (!found)
        return;
      evolutions.push_back(*found);
    }
    if (!is_moving(evolutions))
      return;
    StridedLoad& strided = result_.loads[load.results[0]];
    strided.memory = load.memory;
    Term first = builder_.integer(0), step = first, pitch = builder_.integer(1);
    for (unsigned axis = 0; axis < evolutions.size(); ++axis) {
      const Recurrence& coordinate = strided.coordinates.emplace_back(take(evolutions[axis]));
      first = first + builder_.term(coordinate.first) * pitch;
      step = step + builder_.term(coordinate.step) * pitch;
      pitch = pitch * builder_.size(load.memory, axis);
    }
    strided.element = {first, step};
  }

  Builder& builder_;
  const Region& loop_;
  std::map<Value, const Let::Definition*> definitions_;
  std::map<Value, MaybeEvolution> evolutions_;  ///< Of the values that the loop defines.
  std::map<Variable, MaybeEvolution> contents_; ///< Of the variables that it writes, at this point.
  bool tested_ = false; ///< The walk is past the test that bounds the iterations.
  StridedLoop result_;
};

const Region* as_loop(const Stmt& stmt) {
  const auto* region = std::get_if<Region>(&stmt.node);
  return region && region->repeats ? region : nullptr;
}

} // namespace

StridedLoops find_strided_loops(Kernel& kernel) {
  Builder builder(kernel);
  StridedLoops loops;
  for_each_statement(kernel.body, [&](const Stmt& stmt) {
    const Region* loop = as_loop(stmt);
    if (!loop)
      return;
    bool innermost = true;
    for_each_statement(loop->body, [&](const Stmt& inner) { innermost &= !as_loop(inner); });
    if (!innermost)
      return;
    const std::size_t values = kernel.values.size();
    if (StridedLoop found = StrideFinder(builder, *loop).find(); !found.loads.empty())
      loops.emplace(loop->label, std::move(found));
    else
      kernel.values.resize(values);
  });
  return loops;
}

} // namespace brooksim::core
