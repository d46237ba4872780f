// One walk that knows the value in each source variable, so that their reads and writes vanish.

#include "sim/jit/split_variables.h"

#include "grammar/match.h"
#include "sim/model/builder.h"
#include "sim/model/passes.h"
#include "sim/model/walk.h"

#include <set>
#include <utility>

namespace brooksim::jit {
namespace {

using namespace core;

/// The variables that `construct` writes and that outlive it.
std::set<Variable> changed_by(const Stmt& construct) {
  std::set<Variable> changed;
  std::set<Variable> local;
  for_each_block(construct, [&](const Block& block) {
    for_each_statement(block, [&](const Stmt& stmt) {
      if (const auto* declare = std::get_if<Declare>(&stmt.node))
        local.insert(declare->variable);
      const auto* write = std::get_if<Write>(&stmt.node);
      if (write && !local.contains(write->variable))
        changed.insert(write->variable);
    });
  });
  return changed;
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

  void statement(Stmt& stmt) {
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
        [&](If& branch) { conditional(branch, changed_by(stmt)); },
        [&](Region& region) { enclosed(region, changed_by(stmt)); },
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

Kernel split_variables(Kernel kernel) {
  Splitter(kernel).statements(std::exchange(kernel.body, {}));
  return remove_unused(std::move(kernel));
}

} // namespace brooksim::jit
