// One walk that knows the value in each source variable, so that their reads and writes vanish.

#include "sim/ir/passes/split_variables.h"

#include "base/match.h"
#include "sim/ir/builder.h"
#include "sim/ir/passes/remove_unused.h"
#include "sim/ir/walk.h"

#include <set>
#include <utility>

namespace brooksim::core {
namespace {

/// The variables to be split that `construct` writes and that outlive it.
std::set<Variable> changed_by(const Kernel& kernel, const Stmt& construct) {
  std::set<Variable> changed;
  std::set<Variable> local;
  for_each_block(construct, [&](const Block& block) {
    for_each_statement(block, [&](const Stmt& stmt) {
      if (const auto* declare = std::get_if<Declare>(&stmt.node))
        local.insert(declare->variable);
      const auto* write = std::get_if<Write>(&stmt.node);
      if (write && !local.contains(write->variable) && !kernel.stays_in_memory(write->variable))
        changed.insert(write->variable);
    });
  });
  return changed;
}

void choose_variables_for_memory(Kernel& kernel, std::size_t max_result_writes) {
  std::vector<std::size_t> ways_out(kernel.label_count);
  for_each_statement(kernel.body, [&](const Stmt& stmt) {
    if (const auto* leave = std::get_if<Leave>(&stmt.node))
      ++ways_out[index(leave->label)];
  });
  for_each_statement(kernel.body, [&](const Stmt& stmt) {
    const auto* region = std::get_if<Region>(&stmt.node);
    if (!region)
      return;
    const std::set<Variable> changed = changed_by(kernel, stmt);
    if (changed.size() * ways_out[index(region->label)] > max_result_writes)
      for (const Variable variable : changed)
        kernel.variables[index(variable)].stays_in_memory = true;
  });
}

class Splitter {
public:
  explicit Splitter(Kernel& kernel)
      : kernel_(kernel), builder_(kernel), contents_(kernel.variables.size()),
        forwarded_(kernel.values.size()), results_(kernel.label_count) {}

  void statements(Block block) {
    for (Stmt& stmt : block) {
      builder_.location = stmt.location;
      for_each_operand(stmt,
                       [&](Value& value) { value = forwarded_[index(value)].value_or(value); });
      statement(stmt);
    }
  }

private:
  struct Copy {
    Variable source, split;
  };
  using Copies = std::vector<Copy>;

  bool touches_memory(const Stmt& stmt) const {
    const auto stays = [&](const auto* access) {
      return access && kernel_.stays_in_memory(access->variable);
    };
    return stays(definition_in<Read>(stmt)) || stays(std::get_if<Write>(&stmt.node)) ||
           stays(std::get_if<Declare>(&stmt.node));
  }

  void statement(Stmt& stmt) {
    if (touches_memory(stmt))
      return builder_.append(std::move(stmt));
    if (const auto* read = definition_in<Read>(stmt)) {
      forwarded_[index(std::get<Let>(stmt.node).result)] = contents_[index(read->variable)];
      return;
    }
    match(
        stmt.node,
        [&](Declare& declare) {
          contents_[index(declare.variable)] = builder_.literal(kernel_.kind(declare.variable), 0);
        },
        [&](Write& write) { contents_[index(write.variable)] = write.value; },
        [&](If& branch) { conditional(branch, changed_by(kernel_, stmt)); },
        [&](Region& region) { enclosed(region, changed_by(kernel_, stmt)); },
        [&](Leave& leave) {
          write(results_[index(leave.label)]);
          builder_.leave(leave.label);
        },
        [&](auto&) { builder_.append(std::move(stmt)); });
  }

  void conditional(If& branch, const std::set<Variable>& changed) {
    const Copies results = declare(changed);
    const auto arm = [&](Block& block) {
      std::vector<std::pair<Variable, Value>> before;
      before.reserve(changed.size());
      for (const Variable variable : changed)
        before.emplace_back(variable, contents_[index(variable)]);
      statements(std::move(block));
      write(results);
      for (const auto& [variable, value] : before)
        contents_[index(variable)] = value;
    };
    builder_.branch(
        branch.condition, [&] { arm(branch.then_block); }, [&] { arm(branch.else_block); });
    read(results);
  }

  void enclosed(Region& region, const std::set<Variable>& changed) {
    const Copies& results = results_[index(region.label)] = declare(changed);
    const Copies carried = region.repeats ? declare(changed) : Copies{};
    write(carried);
    Block body = builder_.block([&] {
      read(carried);
      statements(std::move(region.body));
      write(region.repeats ? carried : results);
    });
    builder_.append({Region{region.label, region.repeats, std::move(body)}, builder_.location});
    read(results);
  }

  Copies declare(const std::set<Variable>& sources) {
    Copies copies;
    for (const Variable source : sources)
      copies.push_back({source, builder_.declare(kernel_.variables[index(source)].scalar)});
    return copies;
  }

  void write(const Copies& copies) {
    for (const auto [source, split] : copies)
      builder_.write(split, contents_[index(source)]);
  }

  void read(const Copies& copies) {
    for (const auto [source, split] : copies)
      contents_[index(source)] = builder_.read(split);
  }

  Kernel& kernel_;
  Builder builder_;
  std::vector<Value> contents_;                 ///< By source variable.
  std::vector<std::optional<Value>> forwarded_; ///< What each Read of the source gave.
  std::vector<Copies> results_;                 ///< By label.
};

} // namespace

Kernel split_variables(Kernel kernel, std::size_t max_result_writes) {
  choose_variables_for_memory(kernel, max_result_writes);
  Splitter(kernel).statements(std::exchange(kernel.body, {}));
  return remove_unused(std::move(kernel));
}

} // namespace brooksim::core
