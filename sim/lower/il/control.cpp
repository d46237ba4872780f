// Branches, loops, jumps and calls. A branch on a literal becomes its one arm, and a region that no
// Leave names becomes its statements, so what is known of the registers outlives both.
#include "base/match.h"
#include "grammar/brook/input_limits.h"
#include "sim/lower/il/arithmetic.h"
#include "sim/lower/il/fold.h"
#include "sim/lower/il/lowerer.h"

#include <fmt/format.h>

#include <utility>

namespace brooksim::il {
namespace {

bool is_just_break(const Block& block) {
  const Jump* jump = block.size() == 1 ? std::get_if<Jump>(&block[0].node) : nullptr;
  return jump && *jump == Jump::Break;
}

} // namespace

void Lowerer::statements(const Block& block) {
  if (++depth_ > max_tree_depth)
    throw Error(builder_.location,
                fmt::format("with its calls inlined, the shader is nested more than {} deep",
                            max_tree_depth));
  for (auto next = block.begin(); next != block.end() && is_reachable_; ++next) {
    builder_.location = next->location;
    spend(1);
    emitter_.forget_operations();
    loaded_.clear();
    match(
        next->node, [&](const Instruction& instruction) { execute(instruction); },
        [&](const If& node) { conditional(node); }, [&](const Loop& node) { loop(node); },
        [&](const Switch& node) { choose(node); }, [&](Jump node) { jump(node); },
        [&](const Call& node) { call(node); });
  }
  --depth_;
}

/// The engines know a loop's test in the form `if (go on) {} else leave`.
void Lowerer::conditional(const If& node) {
  const Expr condition = holds(node.condition);
  const Body then_body = [&] { statements(node.then_block); };
  const Body else_body = [&] { statements(node.else_block); };
  if (node.else_block.empty() && is_just_break(node.then_block))
    branch(~condition, else_body, then_body, /*is_artificial=*/false);
  else
    branch(condition, then_body, else_body, /*is_artificial=*/false);
}

Expr Lowerer::holds(const Condition& condition) {
  const Expr first = fetch(condition.sources[0], 0);
  if (condition.sources.size() == 1)
    return compare(condition.relation, first, first.like(0));
  return compare(condition.relation, float_operand(first),
                 float_operand(fetch(condition.sources[1], 0)));
}

void Lowerer::branch(Expr condition, const Body& then_body, const Body& else_body,
                     bool is_artificial) {
  if (const std::optional<core::Bits> known = condition.literal()) {
    if (const Body& taken = *known != 0 ? then_body : else_body)
      taken();
    return;
  }
  Registers::Join join = registers_.open_join();
  const auto arm = [&](const Body& body) {
    return nested([&] {
      is_reachable_ = true;
      if (body)
        body();
      if (is_reachable_)
        registers_.arrive(join);
    });
  };
  core::Block then_block = arm(then_body);
  registers_.rewind(join);
  core::Block else_block = arm(else_body);
  builder_.append({core::If{condition, std::move(then_block), std::move(else_block), is_artificial},
                   builder_.location});
  is_reachable_ = registers_.close(join);
}

core::Block Lowerer::nested(const Body& body) {
  ++nesting_;
  core::Block block = emitter_.block(body);
  --nesting_;
  loaded_.clear();
  spend(0);
  return block;
}

Lowerer::Exit Lowerer::open_exit() {
  return {static_cast<core::Label>(result_.kernel.label_count++), registers_.open_join(),
          nesting_ + 1};
}

/// Within `body`, the jumps of this role go to its end.
void Lowerer::region(Exit* Exits::* role, const Body& body) {
  Exit exit = open_exit();
  Exit* const outer = std::exchange(exits_.*role, &exit);
  const std::size_t start = builder_.length();
  const Location location = builder_.location;
  ++nesting_;
  body();
  --nesting_;
  exits_.*role = outer;
  builder_.location = location;
  is_reachable_ |= exit.is_fallen_to;
  if (!exit.is_left)
    return;
  if (is_reachable_)
    registers_.arrive(exit.join);
  builder_.append({core::Region{exit.label, false, builder_.take_from(start)}, location});
  is_reachable_ = registers_.close(exit.join);
  emitter_.forget_operations();
  spend(0);
}

void Lowerer::loop(const Loop& loop) {
  const std::vector<Word> written = written_by(loop.body);
  Exit exit = open_exit();
  Exit* const outer = std::exchange(exits_.on_break, &exit);
  const Registers::LoopHead head = registers_.enter_loop(written);
  core::Block body = nested([&] {
    const std::size_t outer_fences = fences_;
    region(&Exits::on_continue, [&] { statements(loop.body); });
    if (!is_reachable_)
      return;
    if (fences_ != outer_fences)
      keep_in_step();
    registers_.repeat_loop(head);
  });
  exits_.on_break = outer;
  builder_.append({core::Region{exit.label, true, std::move(body)}, builder_.location});
  is_reachable_ = registers_.close(exit.join);
}

/// The cases are a row of branches. Each is taken on its own label, or if the one before it was: a
/// thread that broke out of that one does not get here.
void Lowerer::choose(const Switch& choice) {
  const Expr selector = fetch(choice.selector, 0), never = emitter_.literal(Kind::Bool, 0);
  const auto matches = [&](const Case& one) { return selector == *one.value; };
  Expr has_label = never;
  for (const Case& one : choice.cases)
    if (one.value)
      has_label = has_label | matches(one);
  region(&Exits::on_break, [&] {
    Expr is_taken = never;
    for (auto next = choice.cases.begin(); next != choice.cases.end() && is_reachable_; ++next) {
      builder_.location = next->location;
      is_taken = is_taken | (next->value ? matches(*next) : ~has_label);
      branch(is_taken, [&] { statements(next->body); }, {}, /*is_artificial=*/false);
    }
  });
}

void Lowerer::jump(Jump jump) {
  if (jump == Jump::Discard)
    for (const auto& [number, output] : outputs_)
      for (unsigned place = 0; place < place_count; ++place)
        registers_.write(output.flags + place, emitter_.integer(0));
  Exit& exit = jump == Jump::Break      ? *exits_.on_break
               : jump == Jump::Continue ? *exits_.on_continue
               : jump == Jump::Return   ? *exits_.on_return
                                        : *exits_.on_discard;
  if (exit.nesting == nesting_) {
    exit.is_fallen_to = true;
  } else {
    exit.is_left = true;
    registers_.arrive(exit.join);
    builder_.leave(exit.label);
  }
  is_reachable_ = false;
}

void Lowerer::call(const Call& call) {
  if (calls_ == max_call_depth)
    return;
  ++calls_;
  region(&Exits::on_return, [&] { statements(shader_.functions.at(call.function)); });
  --calls_;
}

/// The words that the block, or a function that it calls, may write.
std::vector<Word> Lowerer::written_by(const Block& block) {
  std::set<Word> words;
  const auto add = [&](const Register& to, unsigned place) {
    if (to.file == File::Temporary) {
      words.insert(to.number * place_count + place);
    } else if (to.file == File::Output) {
      words.insert({outputs_.at(to.number).words + place, outputs_.at(to.number).flags + place});
    } else if (to.file == File::Array && !to.index) {
      words.insert(array_word(to.number, to.offset, place));
    } else if (to.file == File::Array) {
      spend(shader_.arrays.at(to.number));
      for (std::uint32_t slot = 0; slot < shader_.arrays.at(to.number); ++slot)
        words.insert(array_word(to.number, slot, place));
    }
  };

  const std::size_t looks = for_each_instruction(shader_, block, [&](const Instruction& node) {
    for (unsigned place = 0; place < place_count; ++place)
      if (node.destination.mask[place] != Pick::Keep)
        add(node.destination.to, place);
  });
  spend(1 + looks / 4); // A look is cheaper than an operation.
  return {words.begin(), words.end()};
}

} // namespace brooksim::il
