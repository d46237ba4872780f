// The loop's body is walked twice. The first walk finds the values that no lap changes, and so the
// counters: variables to which each lap adds such a value. The second follows the counters.
#include "gpu/strides.h"

#include "grammar/match.h"
#include "sim/model/builder.h"
#include "sim/model/walk.h"

#include <algorithm>

namespace brooksim::opencl {
namespace {

using namespace core;

/// How a value changes from lap to lap. One without a step is steady, and may be of any kind.
struct Course {
  Term first;
  std::optional<Term> step;
  std::set<Progression> floats; ///< As in StridedLoop.
};

using MaybeCourse = std::optional<Course>;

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
    result_.preparation = builder_.block([&] {
      forget_writes(loop_.body);
      walk(loop_.body);
      start_counters();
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

  MaybeCourse course(Value value) const {
    const auto found = courses_.find(value);
    return found == courses_.end() ? Course{builder_.term(value)} : found->second;
  }

  static Term step_of(const Course& course) {
    return course.step ? *course.step : course.first.like(0);
  }
  /// What it takes for arithmetic on the value to be exact.
  static std::set<Progression> floats_behind(const Course& course) {
    std::set<Progression> floats = course.floats;
    if (course.first.kind() == Kind::Float)
      floats.insert({course.first, step_of(course)});
    return floats;
  }

  /// As Ints, and the result now relies on it.
  Progression take(const Course& course) {
    result_.floats.merge(floats_behind(course));
    if (course.first.kind() == Kind::Int)
      return {course.first, step_of(course)};
    return {apply(Op::FloatToSigned, course.first), apply(Op::FloatToSigned, step_of(course))};
  }

  void forget_writes(const Block& block) {
    for (const auto& [variable, count] : count_writes(block))
      contents_[variable] = std::nullopt;
  }

  void start_counters() {
    forget_writes(loop_.body);
    const std::map<Variable, unsigned> writes = count_writes(loop_.body);
    for (const Stmt& stmt : loop_.body) {
      const auto* write = std::get_if<Write>(&stmt.node);
      const auto* sum = write ? defined_as<Apply>(write->value) : nullptr;
      if (!sum || (sum->op != Op::Add && sum->op != Op::Subtract) ||
          builder_.kernel().kind(write->variable) == Kind::Double || writes.at(write->variable) > 1)
        continue;
      const auto* read = defined_as<Read>(sum->operands[0]);
      const MaybeCourse step = course(sum->operands[1]);
      if (read && read->variable == write->variable && step)
        contents_[write->variable] =
            Course{builder_.read(write->variable), sum->op == Op::Add ? step->first : -step->first};
    }
  }

  bool take_test(Value condition) {
    const auto* test = defined_as<Apply>(condition);
    if (test && test->op == Op::And)
      return take_test(test->operands[0]) || take_test(test->operands[1]);
    if (!test || (test->op != Op::Less && test->op != Op::LessEqual))
      return false;
    const MaybeCourse lesser = course(test->operands[0]), greater = course(test->operands[1]);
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
          if (MaybeCourse& known = courses_[let.result]; !known)
            known = derive(let);
        },
        [&](const Declare& declare) { contents_[declare.variable] = std::nullopt; },
        [&](const Write& write) { contents_[write.variable] = course(write.value); },
        [&](const Load& load) {
          for (const Value result : load.results)
            courses_[result] = std::nullopt;
          if (tested_)
            take_load(load);
        },
        [](const auto&) {});
    for_each_block(stmt, [&](const Block& inner) {
      walk(inner);
      forget_writes(inner);
    });
  }

  MaybeCourse derive(const Let& let) {
    if (const auto* read = std::get_if<Read>(&let.definition))
      if (const auto written = contents_.find(read->variable); written != contents_.end())
        return written->second;
    const auto* apply = std::get_if<Apply>(&let.definition);
    if (!apply)
      return Course{builder_.define(builder_.kernel().kind(let.result), let.definition)};

    std::vector<Course> operands;
    std::array<Value, 3> firsts{};
    for (unsigned i = 0; i < arity(apply->op); ++i) {
      const MaybeCourse operand = course(apply->operands[i]);
      if (!operand)
        return std::nullopt;
      operands.push_back(*operand);
      firsts[i] = operand->first;
    }
    Course result{builder_.apply(apply->op, firsts[0], firsts[1], firsts[2])};
    if (!is_moving(operands))
      return result;
    result.step = step_of_result(apply->op, operands.front(), operands.back());
    if (!result.step)
      return std::nullopt;
    for (const Course& operand : operands)
      result.floats.merge(floats_behind(operand));
    return result;
  }

  static bool is_moving(const std::vector<Course>& courses) {
    return std::ranges::any_of(courses, [](const Course& it) { return it.step.has_value(); });
  }

  static std::optional<Term> step_of_result(Op op, const Course& a, const Course& b) {
    if (op == Op::Floor) // The step is checked to be whole.
      return a.step;
    if (op == Op::SignedToFloat || op == Op::FloatToSigned)
      return apply(op, *a.step);
    if (op == Op::Add || op == Op::Subtract)
      return apply(op, step_of(a), step_of(b));
    if ((op == Op::Multiply || op == Op::ShiftLeft) && !b.step)
      return apply(op, *a.step, b.first);
    if (op == Op::Multiply && !a.step)
      return a.first * *b.step;
    return std::nullopt;
  }

  void take_load(const Load& load) {
    std::vector<Course> courses;
    for (const Value coordinate : load.coordinates) {
      const MaybeCourse found = course(coordinate);
      if (!found)
        return;
      courses.push_back(*found);
    }
    if (!is_moving(courses))
      return;
    StridedLoad& strided = result_.loads[load.results[0]];
    strided.memory = load.memory;
    Term first = builder_.integer(0), step = first, pitch = builder_.integer(1);
    for (unsigned axis = 0; axis < courses.size(); ++axis) {
      const Progression& coordinate = strided.coordinates.emplace_back(take(courses[axis]));
      first = first + builder_.term(coordinate.first) * pitch;
      step = step + builder_.term(coordinate.step) * pitch;
      pitch = pitch * builder_.size(load.memory, axis);
    }
    strided.element = {first, step};
  }

  Builder& builder_;
  const Region& loop_;
  std::map<Value, const Let::Definition*> definitions_;
  std::map<Value, MaybeCourse> courses_;     ///< Of the values that the loop defines.
  std::map<Variable, MaybeCourse> contents_; ///< Of the variables that it writes, at this point.
  bool tested_ = false;                      ///< The walk is past the test that bounds the laps.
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

} // namespace brooksim::opencl
