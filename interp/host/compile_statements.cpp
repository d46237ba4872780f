// Statements, flattened to steps and jumps.
//
// A jump does nothing about the locals of the scopes that it leaves or enters. The place where it
// lands does: a local that does not exist has 0 in its slot, so it is safe to end one twice.
#include "grammar/match.h"
#include "interp/host/compiler.h"

#include <algorithm>

namespace brooksim::host {
namespace {

/// A block up to this size lies in the frame, which saves allocating it.
constexpr std::uint64_t max_bytes_in_frame = 256;

bool lives_in_memory(const Variable& variable) {
  return variable.address_taken || variable.type->is_aggregate();
}

} // namespace

void Compiler::compile() {
  const Function& function = *routine_.function;
  routine_.labels.resize(function.labels);
  routine_.frame_slots += static_cast<Slot>(function.parameters.size());
  for (Slot i = 0; i < function.parameters.size(); ++i)
    receive(*function.parameters[i], first_parameter_slot + i);
  for (const Stmt& stmt : *function.body)
    statement(stmt);
  leave({});

  for (Step& step : routine_.steps)
    if (step.action == Step::JumpIf || step.action == Step::JumpUnless)
      step.operand = routine_.labels[step.operand];
}

void Compiler::receive(const Variable& parameter, Slot slot) {
  if (!lives_in_memory(parameter)) {
    slots_[&parameter] = slot;
    if (parameter.type->is(Kind::Stream))
      new_local(parameter.name.c_str(), parameter.location, parameter.type, slot);
    return;
  }
  const Local& local = new_local(parameter.name.c_str(), parameter.location, parameter.type, slot_of(parameter));
  emit(Step::Run, Code::closure([&machine = machine_, &local, slot, size = size_of(local.type)](Frame frame) {
         machine.create(local, frame, size);
         if (local.type->is(Kind::Record))
           machine.memory.copy(frame[local.slot], frame[slot], size, *local.place);
         else
           frame[local.bytes] = frame[slot];
         return Word{};
       }));
}

void Compiler::statement(const Stmt& stmt) {
  const Location& at = stmt.location;
  match(
      stmt.node, [&](const Block& node) { scope(node); }, [&](const Declare& node) { declare(node); },
      [&](const Expr& node) { evaluate(node); }, [&](const If& node) { branch(node, at); },
      [&](const Loop& node) { loop(node, at); }, [&](const Switch& node) { dispatch(node); },
      [&](const Label& node) { arrive(node); }, [&](const Goto& node) { jump(node.target, at); },
      [&](const Break&) { jump(targets_.on_break, at); },
      [&](const Continue&) { jump(targets_.on_continue, at); }, [&](const Return& node) { leave(node); });
}

void Compiler::scope(const Block& block) {
  const std::size_t first = routine_.locals.size();
  const std::uint32_t outer = std::exchange(scope_, static_cast<std::uint32_t>(open_scopes_.size()));
  open_scopes_.push_back(true);
  for (const Stmt& stmt : block)
    statement(stmt);
  open_scopes_[std::exchange(scope_, outer)] = false;
  end_locals(first);
}

/// An assignment to a slot, which is the commonest statement, is a step of its own.
void Compiler::evaluate(const Expr& expr) {
  if (const auto* conversion = expr.as<Convert>(); conversion && conversion->operand->type->is_scalar())
    return evaluate(*conversion->operand);
  if (const auto* comma = expr.as<Comma>()) {
    evaluate(*comma->first);
    return evaluate(*comma->second);
  }
  if (const auto* node = expr.as<Assign>())
    if (const std::optional<Slot> slot = slot_named(*node->target))
      return emit(Step::Set, value(*node->value), *slot);
  if (const auto* node = expr.as<Update>())
    if (const std::optional<Slot> slot = slot_named(*node->target))
      return emit(Step::Set, updated_value(*node, *slot), *slot);
  emit(Step::Run, value(expr));
}

void Compiler::declare(const Declare& node) {
  const Variable& variable = *node.variable;
  const Type* type = variable.type;
  const bool is_stream = type->is(Kind::Stream);
  if (!variable.is_static && (is_stream || lives_in_memory(variable))) {
    const Local& local = new_local(variable.name.c_str(), variable.location, type, slot_of(variable));
    Code size = type->bytes ? Code::slot(slot_of(*type->bytes)) : Code::constant(size_of(type));
    if (!is_stream)
      emit(Step::Run, Code::closure([&machine = machine_, &local, size = std::move(size)](Frame frame) {
             machine.create(local, frame, size(frame));
             return Word{};
           }));
  }
  if (!node.initializer)
    return;

  const Initializer& values = *node.initializer;
  if (is_stream && !values.empty())
    emit(Step::Run, store_stream(variable, *values.front().value));
  else if (variable.is_static || lives_in_memory(variable))
    emit(Step::Run, initialize(variable, values));
  else
    emit(Step::Set, values.empty() ? Code() : value(*values.front().value), slot_of(variable));
}

void Compiler::branch(const If& node, const Location& at) {
  const LabelId otherwise = new_label(), end = new_label();
  emit(Step::JumpUnless, value(node.condition), otherwise, &at);
  scope(node.then_block);
  if (!node.else_block.empty())
    jump(end, at);
  place(otherwise);
  scope(node.else_block);
  place(end);
}

/// The test stands at the bottom, so that each round takes one jump.
void Compiler::loop(const Loop& node, const Location& at) {
  const LabelId top = new_label(), test = new_label();
  const Targets outer = std::exchange(targets_, {new_label(), new_label(), targets_.first_in_switch});
  const std::size_t first = routine_.locals.size();
  if (node.test_first)
    jump(test, at);
  place(top);
  scope(node.body);
  place(targets_.on_continue);
  end_locals(first);
  if (node.step)
    evaluate(*node.step);
  place(test);
  emit(Step::JumpIf, node.condition ? value(*node.condition) : Code::constant(1), top, &at);
  place(targets_.on_break);
  end_locals(first);
  targets_ = outer;
}

void Compiler::dispatch(const Switch& node) {
  Code tested = value(node.value);
  const Targets outer = std::exchange(targets_, {new_label(), targets_.on_continue, routine_.locals.size()});
  std::vector<std::pair<Word, LabelId>> cases = node.cases;
  std::ranges::sort(cases);
  emit(Step::Dispatch, Code::closure([tested = std::move(tested), cases = std::move(cases),
                                      otherwise = node.otherwise.value_or(targets_.on_break)](Frame frame) {
         const Word chosen = tested(frame);
         const auto found = std::ranges::lower_bound(cases, std::pair(chosen, LabelId{0}));
         return Word{found != cases.end() && found->first == chosen ? found->second : otherwise};
       }));
  scope(node.body);
  place(targets_.on_break);
  end_locals(targets_.first_in_switch);
  targets_ = outer;
}

/// Ends the locals of the scopes that a jump to here has left, and makes those that it has passed.
void Compiler::arrive(const Label& label) {
  place(label.id);
  const std::size_t first = label.is_case ? targets_.first_in_switch : 0;
  const std::size_t declared = routine_.locals.size();
  if (label.is_case && first == declared)
    return;
  emit(Step::Run, Code::closure([&machine = machine_, &locals = routine_.locals, open = open_scopes_, first,
                                 declared](Frame frame) {
         for (std::size_t i = first; i < locals.size(); ++i) {
           const Local& local = locals[i];
           if (local.scope >= open.size() || !open[local.scope])
             machine.destroy(local, frame);
           else if (i < declared && frame[local.slot] == 0 && !local.type->is(Kind::Stream) && !local.type->bytes)
             machine.create(local, frame, size_of(local.type));
         }
         return Word{};
       }));
}

void Compiler::leave(const Return& node) {
  const Type* type = routine_.function->type->base;
  if (!type->is(Kind::Record) || !node.value)
    return emit(Step::Return, node.value ? value(*node.value) : Code::slot(result_slot));
  emit(Step::Return, Code::closure([&memory = machine_.memory, source = value(*node.value), size = size_of(type),
                                    &at = node.value->location](Frame frame) {
         memory.copy(frame[result_slot], source(frame), size, at);
         return frame[result_slot];
       }));
}

void Compiler::emit(Step::Action action, Code code, std::uint32_t operand, const Location* at) {
  routine_.steps.push_back({action, operand, std::move(code), at});
}

LabelId Compiler::new_label() {
  routine_.labels.emplace_back();
  return static_cast<LabelId>(routine_.labels.size() - 1);
}

void Compiler::place(LabelId label) {
  routine_.labels[label] = static_cast<std::uint32_t>(routine_.steps.size());
}

Slot Compiler::slot_of(const Variable& variable) {
  Slot& slot = slots_[&variable];
  if (slot == zero_slot)
    slot = new_slot();
  return slot;
}

const Local& Compiler::new_local(const char* name, const Location& at, const Type* type, Slot slot) {
  Local local{name, &at, type, slot, 0, scope_};
  if (!type->bytes && size_of(type) <= max_bytes_in_frame) {
    local.bytes = routine_.frame_slots;
    routine_.frame_slots += static_cast<Slot>(round_up(size_of(type), sizeof(Word)) / sizeof(Word));
  } else if (!type->bytes) {
    routine_.array_bytes += size_of(type);
  }
  return routine_.locals.emplace_back(local);
}

void Compiler::end_locals(std::size_t first) {
  const std::size_t end = routine_.locals.size();
  if (first == end)
    return;
  emit(Step::Run, Code::closure([&machine = machine_, &locals = routine_.locals, first, end](Frame frame) {
         for (std::size_t i = end; i-- > first;)
           machine.destroy(locals[i], frame);
         return Word{};
       }));
}

} // namespace brooksim::host
