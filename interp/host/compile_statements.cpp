// Statements, flattened to steps and jumps.
//
// A jump does nothing about the locals of the scopes that it leaves or enters. The place where it
// lands does: a local that does not exist has 0 in its slot, so it is safe to end one twice.
#include "base/match.h"
#include "interp/host/compiler.h"

#include <algorithm>
#include <utility>

namespace brooksim::host {
namespace {

/// A block up to this size lies in the frame, which saves allocating it.
constexpr std::uint64_t max_bytes_in_frame = 256;

bool lives_in_memory(const Variable& variable) {
  return variable.address_taken || !variable.type->is_scalar();
}

} // namespace

void RoutineCompiler::compile() {
  const Function& function = *routine_.function;
  statement_ = &function.location;
  routine_.labels.resize(function.labels);
  routine_.frame_slots += static_cast<Slot>(function.parameters.size());
  for (Slot i = 0; i < function.parameters.size(); ++i)
    receive(*function.parameters[i], first_parameter_slot + i);
  for (const Stmt& stmt : *function.body)
    statement(stmt);
  leave(nullptr);
}

void RoutineCompiler::receive(const Variable& parameter, Slot slot) {
  if (lives_in_memory(parameter)) {
    new_block(parameter.name.c_str(), parameter.location, parameter.type, slot_of(parameter));
    store({block_of(parameter)}, {}, parameter.type, {slot}, parameter.location);
  } else {
    slots_[&parameter] = slot;
  }
}

void RoutineCompiler::statement(const Stmt& stmt) {
  statement_ = &stmt.location;
  spares_in_use_ = 0;
  // clang-format off
  match(stmt.node,
        [&](const Block& node) { scope(node); },
        [&](const Declare& node) { declare(node); },
        [&](const Expr& node) { evaluate(node); },
        [&](const If& node) { branch(node); },
        [&](const Loop& node) { loop(node, stmt.location); },
        [&](const Switch& node) { dispatch(node); },
        [&](const Label& node) { arrive(node); },
        [&](const Goto& node) { jump(node.target); },
        [&](const Break&) { jump(around_.on_break); },
        [&](const Continue&) { jump(around_.on_continue); },
        [&](const Return& node) { leave(node.value.get()); });
  // clang-format on
}

void RoutineCompiler::scope(const Block& block) {
  const std::size_t first = routine_.locals.size();
  const std::uint32_t outer = std::exchange(scope_, ++last_scope_);
  for (const Stmt& stmt : block)
    statement(stmt);
  scope_ = outer;
  for (Local& local : std::span(routine_.locals).subspan(first))
    local.last_scope = std::min(local.last_scope, last_scope_);
  end_locals(first);
}

/// For its effects alone, so that `i++` need not keep the old value.
void RoutineCompiler::evaluate(const Expr& expr) {
  if (const auto* cast = expr.as<Convert>(); cast && !cast->operand->type->is(Kind::Stream)) {
    evaluate(*cast->operand);
  } else if (const auto* comma = expr.as<Comma>(); comma && !expr.type->is(Kind::Stream)) {
    evaluate(*comma->first);
    evaluate(*comma->second);
  } else if (const auto* change = expr.as<Update>()) {
    update(*change, false);
  } else {
    value(expr);
  }
}

void RoutineCompiler::declare(const Declare& node) {
  const Variable& variable = *node.variable;
  if (!variable.is_static && lives_in_memory(variable))
    new_block(variable.name.c_str(), variable.location, variable.type, slot_of(variable));
  if (!node.initializer)
    return;

  const Initializer& values = *node.initializer;
  if (variable.is_static || lives_in_memory(variable))
    initialize(variable, values);
  else
    set(slot_of(variable), values.empty() ? immediate(0) : value(*values.front().value));
}

void RoutineCompiler::branch(const If& node) {
  const LabelId otherwise = new_label(), end = new_label();
  test(node.condition, false, otherwise);
  scope(node.then_block);
  if (!node.else_block.empty())
    jump(end);
  place(otherwise);
  scope(node.else_block);
  place(end);
}

/// The test stands at the bottom, so that each round takes one jump.
void RoutineCompiler::loop(const Loop& node, const Location& at) {
  const LabelId top = new_label(), bottom = new_label(), again = new_label(), end = new_label();
  const Surroundings outer = std::exchange(around_, {end, again, around_.first_in_switch, &at});
  const std::size_t first = routine_.locals.size();
  if (node.test_first)
    jump(bottom);
  place(top);
  scope(node.body);
  place(again);
  end_locals(first);
  if (node.step)
    evaluate(*node.step);
  place(bottom);
  if (node.condition)
    test(*node.condition, true, top);
  else
    jump(top);
  around_ = outer;
  place(end);
  end_locals(first);
}

void RoutineCompiler::dispatch(const Switch& node) {
  const Operand tested = value(node.value);
  const Surroundings outer = around_;
  around_.on_break = new_label();
  around_.first_in_switch = routine_.locals.size();
  std::vector<std::pair<Word, LabelId>> cases = node.cases;
  std::ranges::sort(cases);
  emit([&labels = routine_.labels, tested, cases = std::move(cases),
        otherwise = node.otherwise.value_or(around_.on_break)](Frame frame, const Step&) {
    const Word chosen = tested(frame);
    const auto found =
        std::ranges::lower_bound(cases, chosen, {}, &std::pair<Word, LabelId>::first);
    return labels[found != cases.end() && found->first == chosen ? found->second : otherwise];
  });
  scope(node.body);
  place(around_.on_break);
  end_locals(around_.first_in_switch);
  around_ = outer;
}

/// Ends the locals of the scopes that a jump to here has left, and makes those that it has passed.
void RoutineCompiler::arrive(const Label& label) {
  place(label.id);
  const std::size_t first = label.is_case ? around_.first_in_switch : 0;
  const std::size_t declared = routine_.locals.size();
  if (label.is_case && first == declared)
    return;
  perform([&machine = machine_, &locals = routine_.locals, here = scope_, first,
           declared](Frame frame) {
    for (std::size_t i = first; i < locals.size(); ++i) {
      const Local& local = locals[i];
      if (here < local.first_scope || here > local.last_scope)
        machine.destroy(local, frame);
      else if (i < declared && frame[local.slot] == 0 && !local.type->bytes)
        machine.create(local, frame, size_of(local.type));
    }
  });
}

void RoutineCompiler::leave(const Expr* result) {
  if (const auto* node = result ? result->as<Conditional>() : nullptr) {
    const LabelId otherwise = new_label();
    test(*node->condition, false, otherwise);
    leave(node->if_true.get());
    place(otherwise);
    return leave(node->if_false.get());
  }
  Operand returned = result ? value(*result) : Operand{result_slot};
  if (result && result->type->is(Kind::Record))
    returned = store({{result_slot}}, {}, result->type, returned, result->location);
  emit([returned](Frame frame, const Step&) -> const Step* {
    frame[result_slot] = returned(frame);
    return nullptr;
  });
}

Operand RoutineCompiler::new_block(const char* name, const Location& at, const Type* type,
                                   Slot slot) {
  Local local{name, &at, type, slot, 0, scope_};
  if (!type->bytes && size_of(type) <= max_bytes_in_frame) {
    local.bytes = routine_.frame_slots;
    routine_.frame_slots += static_cast<Slot>(round_up(size_of(type), sizeof(Word)) / sizeof(Word));
  }
  routine_.locals.push_back(local);
  const Operand size = type->bytes ? Operand{slot_of(*type->bytes)} : immediate(size_of(type));
  perform([&machine = machine_, local, size](Frame frame) {
    machine.create(local, frame, size(frame));
  });
  return {slot};
}

void RoutineCompiler::end_locals(std::size_t first) {
  const std::size_t end = routine_.locals.size();
  if (first < end)
    perform([&machine = machine_, &locals = routine_.locals, first, end](Frame frame) {
      for (std::size_t i = end; i-- > first;)
        machine.destroy(locals[i], frame);
    });
}

} // namespace brooksim::host
