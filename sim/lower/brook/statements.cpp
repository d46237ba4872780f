#include "base/match.h"
#include "sim/lower/brook/body.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace brooksim::lowering {
namespace {

/// Whether the block holds a statement of this kind. A `continue` in an inner loop is not its own.
template <class Jump>
bool has(std::span<const typed::Stmt> block) {
  return std::ranges::any_of(block, [](const typed::Stmt& stmt) {
    if (const auto* branch = std::get_if<typed::If>(&stmt.node))
      return has<Jump>(branch->then_block) || has<Jump>(branch->else_block);
    if (const auto* loop = std::get_if<typed::Loop>(&stmt.node))
      return std::is_same_v<Jump, typed::Return> && has<Jump>(loop->body);
    return std::holds_alternative<Jump>(stmt.node);
  });
}

bool has_doubles(const Type& type) {
  return std::ranges::any_of(leaves(type),
                             [](const Leaf& leaf) { return leaf.type.scalar == Scalar::Double; });
}

} // namespace

BodyLowering::Visit::Visit(BodyLowering& lowering, Location location)
    : lowering_(lowering), outer_(lowering.builder_.location) {
  const core::Kernel& kernel = lowering.builder_.kernel();
  const std::size_t size =
      std::max(++lowering.visits_, kernel.values.size() + kernel.variables.size());
  if (size > max_inlined_operations)
    throw Error(kernel.location,
                fmt::format("kernel '{}' has more than {} operations once its sub-kernels are "
                            "inlined, which is brooksim's limit",
                            kernel.name, max_inlined_operations),
                "call the sub-kernel from a loop instead of from many places");
  if (++lowering.depth_ > max_inlined_depth)
    throw Error(location,
                fmt::format("kernel '{}' nests more than {} deep once its sub-kernels are inlined, "
                            "which is brooksim's limit",
                            kernel.name, max_inlined_depth));
  if (location.file) // The checker's library has none, and so shows at its call.
    lowering.builder_.location = location;
}

BodyLowering::Visit::~Visit() {
  --lowering_.depth_;
  lowering_.builder_.location = outer_;
}

Place BodyLowering::declare(const typed::Variable& variable) {
  const Visit visit(*this, variable.location);
  emitter_.declares_doubles = emitter_.declares_doubles || has_doubles(variable.type);
  return whole(variables_[&variable] = lowering::declare(builder_, variable.name, variable.type),
               variable.type);
}

void BodyLowering::bind(const typed::Variable& variable, Array array) {
  emitter_.declares_doubles = emitter_.declares_doubles || has_doubles(variable.type);
  arrays_[&variable] = std::move(array);
}

Numbers BodyLowering::run(const typed::Kernel& kernel) {
  const Variables result =
      lowering::declare(builder_, kernel.location.file ? kernel.name + "()" : "", kernel.result);
  for (const core::Variable variable : result)
    builder_.kernel().variables[index(variable)].is_return_value = true;
  const Exits outer = std::exchange(exits_, {whole(result, kernel.result)});

  // A return at the very end need not jump, so most kernels need no region.
  std::span body = kernel.body;
  const auto* last = body.empty() ? nullptr : std::get_if<typed::Return>(&body.back().node);
  if (last)
    body = body.first(body.size() - 1);
  const auto all = [&] {
    statements(body);
    if (last && last->value) {
      const Visit visit(*this, kernel.body.back().location);
      write(builder_, exits_.result, value(*last->value));
    }
  };
  if (has<typed::Return>(body))
    builder_.region(false, [&](core::Label label) {
      exits_.kernel = label;
      all();
    });
  else
    all();

  return read(builder_, std::exchange(exits_, outer).result);
}

void BodyLowering::statements(std::span<const typed::Stmt> block) {
  for (const typed::Stmt& stmt : block)
    statement(stmt);
}

void BodyLowering::statement(const typed::Stmt& stmt) {
  const Visit visit(*this, stmt.location);
  match(
      stmt.node, [&](const typed::Declare& node) { declaration(node); },
      [&](const typed::Evaluate& node) { value(node.expr); },
      [&](const typed::If& node) {
        builder_.branch(
            condition(node.condition), [&] { statements(node.then_block); },
            [&] { statements(node.else_block); });
      },
      [&](const typed::Loop& node) { loop(node); },
      [&](const typed::Break&) { builder_.leave(exits_.loop); },
      [&](const typed::Continue&) {
        if (exits_.continue_skips_test)
          emitter_.hazard(Quirk::ContinueSkipsTest);
        builder_.leave(exits_.iteration);
      },
      [&](const typed::SyncGroup&) { builder_.append({core::Barrier{}, stmt.location}); },
      [&](const typed::Discard&) { builder_.leave(frame.instance); },
      [&](const typed::Push& node) {
        push(builder_, frame.push_targets.at(node.output),
             read(builder_, whole(variables_.at(node.output), node.output->type)));
      },
      [&](const typed::Return& node) {
        if (node.value) {
          const Numbers result = value(*node.value);
          write(builder_, exits_.result, result);
        }
        builder_.leave(exits_.kernel);
      });
}

void BodyLowering::declaration(const typed::Declare& declaration) {
  const typed::Variable& variable = *declaration.variable;
  if (variable.role == typed::Role::Shared) {
    const auto type = std::get<Numeric>(variable.type);
    const core::Memory memory = builder_.add_memory({.name = variable.name,
                                                     .access = core::Access::Shared,
                                                     .format = type,
                                                     .shared_length = variable.dimensions[0]});
    return bind(variable, {core::Access::Shared, {memory}, {type}});
  }
  const Place place = declare(variable);
  if (declaration.initial)
    write(builder_, place, value(*declaration.initial));
}

void BodyLowering::loop(const typed::Loop& loop) {
  const Exits outer = exits_;
  const bool skips_test = !loop.test_first && emitter_.profile.has(Quirk::ContinueSkipsTest);
  exits_.continue_skips_test = skips_test;

  builder_.loop([&](core::Label done) {
    exits_.loop = done;
    const auto test = [&] {
      if (loop.condition) {
        const Visit visit(*this, loop.condition->location);
        builder_.branch(condition(*loop.condition), {}, [&] { builder_.leave(done); });
      }
    };
    const auto iteration = [&](core::Label next) {
      exits_.iteration = next;
      statements(loop.body);
      if (skips_test)
        test();
    };

    if (loop.test_first)
      test();
    if (has<typed::Continue>(loop.body))
      builder_.region(false, iteration);
    else
      iteration({});
    if (loop.step)
      value(*loop.step);
    if (!loop.test_first && !skips_test)
      test();
  });
  exits_ = outer;
}

} // namespace brooksim::lowering
