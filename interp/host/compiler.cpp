#include "interp/host/compiler.h"

#include <utility>

namespace brooksim::host {
namespace {

/// Steps that follow one another without a jump. See Step for why there is a limit.
constexpr std::size_t longest_run = 256;

} // namespace

void compile(Machine& machine, Routine& routine) { RoutineCompiler(machine, routine).compile(); }

Step& RoutineCompiler::append(Step* step) {
  std::unique_ptr<Step> owned(step);
  if (routine_.steps.size() % longest_run == longest_run - 1) {
    struct Pause final : Step {
      const Step* run(Frame) const override { return next; }
    };
    link(std::make_unique<Pause>());
  }
  link(std::move(owned));
  return *step;
}

void RoutineCompiler::link(std::unique_ptr<Step> step) {
  if (!routine_.steps.empty())
    routine_.steps.back()->next = step.get();
  for (const LabelId label : std::exchange(placed_, {}))
    routine_.labels[label] = step.get();
  step->place = around_.loop ? around_.loop : statement_;
  routine_.steps.push_back(std::move(step));
  redirectable_ = nullptr;
}

Operand RoutineCompiler::keep_result(Step& step) {
  step.result = spare_slot();
  redirectable_ = &step;
  return {step.result};
}

/// `x = a + b` takes one step, since the addition can put its result straight into `x`.
void RoutineCompiler::set(Slot slot, Operand value) {
  if (!redirectable_ || redirectable_->result != value.slot)
    compute(value);
  std::exchange(redirectable_, nullptr)->result = slot;
}

void RoutineCompiler::jump(LabelId label) {
  emit([&target = routine_.labels[label]](Frame, const Step&) { return target; });
}

LabelId RoutineCompiler::new_label() {
  routine_.labels.emplace_back();
  return static_cast<LabelId>(routine_.labels.size() - 1);
}

void RoutineCompiler::place(LabelId label) {
  placed_.push_back(label);
  redirectable_ = nullptr;
}

Slot RoutineCompiler::new_variable_slot() {
  return routine_.variables.emplace_back(routine_.frame_slots++);
}

Slot RoutineCompiler::slot_of(const Variable& variable) {
  Slot& slot = slots_[&variable];
  if (slot == zero_slot)
    slot = new_variable_slot();
  return slot;
}

Slot RoutineCompiler::spare_slot() {
  if (spares_in_use_ == spare_slots_.size())
    spare_slots_.push_back(routine_.frame_slots++);
  return spare_slots_[spares_in_use_++];
}

} // namespace brooksim::host
