// Branches, loops, jumps and calls become blocks.
#include "base/match.h"
#include "sim/cost/select/select.h"
#include "sim/cost/select/selector.h"

#include <fmt/format.h>

#include <utility>

namespace brooksim::cost {
namespace {

constexpr std::size_t max_size = 3'000'000, max_depth = 1000;

const il::Jump* lone_jump(const il::Block& block) {
  return block.size() == 1 ? std::get_if<il::Jump>(&block[0].node) : nullptr;
}

} // namespace

Code select_instructions(const il::Shader& shader) {
  Code code{.is_compute = shader.is_compute};
  Selector(shader, code).run();
  return code;
}

void Selector::run() {
  builder_.location = shader_.location;
  region(il::Jump::Discard, [&] {
    region(il::Jump::Return, [&] { statements(shader_.main); });
    if (is_reachable_)
      export_outputs();
  });
}

void Selector::statements(const il::Block& block) {
  ++depth_;
  for (auto next = block.begin(); next != block.end() && is_reachable_; ++next) {
    builder_.location = next->location;
    spend(1);
    match(
        next->node, [&](const il::Instruction& node) { execute(node); },
        [&](const il::If& node) { conditional(node); }, [&](const il::Loop& node) { loop(node); },
        [&](const il::Switch& node) { choose(node); }, [&](const il::Call& node) { call(node); },
        [&](il::Jump kind) { jump(*labels_.at(kind)); });
  }
  --depth_;
}

void Selector::spend(std::size_t steps) {
  steps_ += steps;
  if (steps_ + builder_.size() > max_size || depth_ > max_depth)
    throw Error(builder_.location,
                fmt::format("with its calls inlined, the shader has more than {} operations, or "
                            "is nested more than {} deep",
                            max_size, max_depth));
}

void Selector::conditional(const il::If& node) {
  const auto& [relation, sources] = node.condition;
  const Operand first = read(sources[0])[0];
  branch(sources.size() == 2            ? emit_.compare(relation, first, read(sources[1])[0])
         : relation == il::Relation::Eq ? emit_(Opcode::MaskEInt, first, integer(0))
                                        : first,
         node.then_block, node.else_block);
}

void Selector::branch(Operand truth, const il::Block& then_block, const il::Block& else_block) {
  if (truth.is(Operand::Kind::Literal))
    return statements(truth.number != 0 ? then_block : else_block);
  if (const il::Jump* kind = lone_jump(then_block); kind && else_block.empty())
    return jump(*labels_.at(*kind), truth, true);

  Label otherwise = open_label();
  jump(otherwise, truth, false);
  otherwise.mark = words_.mark();
  Label end{{}, otherwise.first_block, otherwise.mark};
  ++nesting_;
  statements(then_block);
  if (is_reachable_ && !else_block.empty())
    jump(end);
  place(otherwise);
  statements(else_block);
  --nesting_;
  place(end);
}

void Selector::loop(const il::Loop& node) {
  words_.save();
  Label exit = open_label();
  builder_.end_block();
  builder_.enter_loop();
  const std::size_t head = builder_.present_block();
  spend(il::for_each_instruction(shader_, node.body, [&](const il::Instruction& instruction) {
    const auto& [to, mask] = instruction.destination;
    for (unsigned place = 0; place < il::place_count; ++place)
      if (mask[place] != il::Pick::Keep)
        words_.forget({to.file, to.number, place});
  }));

  Label* const outer = std::exchange(labels_[il::Jump::Break], &exit);
  region(il::Jump::Continue, [&] { statements(node.body); });
  labels_[il::Jump::Break] = outer;
  words_.save();
  code_.blocks[builder_.end_block(Block::Exit::Jump)].target = head;
  builder_.leave_loop();
  is_reachable_ = false;
  place(exit);
}

/// The cases are a row of branches. Each is taken on its own label, or if the one before it was.
void Selector::choose(const il::Switch& node) {
  const Operand selector = read(node.selector)[0];
  const auto matches = [&](const il::Case& one) {
    return emit_(Opcode::MaskEInt, selector, integer(*one.value));
  };
  Operand has_label = integer(0);
  for (const il::Case& one : node.cases)
    if (one.value)
      has_label = emit_(Opcode::Or, has_label, matches(one));
  std::vector<Operand> is_taken{integer(0)}; // All at once, before a case changes the selector.
  for (const il::Case& one : node.cases)
    is_taken.push_back(emit_(Opcode::Or, is_taken.back(),
                             one.value ? matches(one) : emit_(Opcode::Not, has_label)));
  region(il::Jump::Break, [&] {
    for (std::size_t i = 0; i < node.cases.size() && is_reachable_; ++i) {
      builder_.location = node.cases[i].location;
      branch(is_taken[i + 1], node.cases[i].body, {});
    }
  });
}

void Selector::call(const il::Call& node) {
  if (calls_ == il::max_call_depth)
    return;
  ++calls_;
  region(il::Jump::Return, [&] { statements(shader_.functions.at(node.function)); });
  --calls_;
}

/// Within `body`, the jumps of this kind go to its end.
void Selector::region(il::Jump kind, const std::function<void()>& body) {
  Label end = open_label();
  Label* const outer = std::exchange(labels_[kind], &end);
  end.nesting = ++nesting_;
  body();
  --nesting_;
  labels_[kind] = outer;
  is_reachable_ |= end.is_fallen_to;
  place(end);
}

void Selector::place(const Label& label) {
  if (label.jumps.empty())
    return;
  words_.save();
  if (!code_.blocks.back().instructions.empty())
    builder_.end_block();
  for (const std::size_t block : label.jumps)
    code_.blocks[block].target = builder_.present_block();
  builder_.close_scope(label.first_block);
  spend((words_.mark() - label.mark) / il::place_count);
  words_.forget_since(label.mark);
  is_reachable_ = true;
}

void Selector::jump(Label& label) {
  is_reachable_ = false;
  if (label.nesting == nesting_) {
    label.is_fallen_to = true;
    return;
  }
  words_.save();
  label.jumps.push_back(builder_.end_block(Block::Exit::Jump));
}

/// A comparison in this block sets the predicate itself.
void Selector::jump(Label& label, Operand truth, bool when) {
  Instruction test{Opcode::MaskNeInt, {truth, integer(0)}};
  for (const Instruction* source = builder_.definition_of(truth);
       source && is_test(source->opcode) && truth.is_plain();) {
    test = {source->opcode, source->operands};
    if (test.opcode != Opcode::MaskEInt || test.operands[1] != integer(0))
      break;
    when = !when;
    truth = test.operands[0];
    test.opcode = Opcode::MaskNeInt;
    source = builder_.definition_of(truth);
  }
  test.sets_predicate = true;
  words_.save(test.operands);
  builder_.perform(std::move(test));
  label.jumps.push_back(builder_.end_block(when ? Block::Exit::JumpIf : Block::Exit::JumpUnless));
}

} // namespace brooksim::cost
