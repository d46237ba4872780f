// With no branch on y, all rows take the same path. So control flow stays as it is, and so does any
// statement that does not follow y. The others are repeated, with values and variables of their
// own.

#include "sim/jit/stack_rows.h"

#include "grammar/match.h"
#include "sim/jit/variation.h"
#include "sim/model/builder.h"
#include "sim/model/walk.h"

namespace brooksim::jit {
namespace {

using namespace core;

class Stacker {
public:
  Stacker(const Kernel& source, Kernel& result, unsigned rows)
      : source_(source), variations_(find_variations(source, true)), builder_(result), rows_(rows) {
  }

  void statements(const Block& block) {
    for (const Stmt& stmt : block) {
      builder_.location = stmt.location;
      const auto inner = [&](const Block& body) {
        return builder_.block([&] { statements(body); });
      };
      if (const auto* branch = std::get_if<If>(&stmt.node))
        builder_.append(
            {If{branch->condition, inner(branch->then_block), inner(branch->else_block)},
             stmt.location});
      else if (const auto* region = std::get_if<Region>(&stmt.node))
        builder_.append(
            {Region{region->label, region->repeats, inner(region->body)}, stmt.location});
      else
        for (unsigned row = 0; row < (follows_y(stmt) ? rows_ : 1); ++row)
          append(stmt, row);
    }
  }

private:
  bool follows_y(const Stmt& stmt) const {
    return match(
        stmt.node, [&](const Let& let) { return variations_[let.result].follows_y; },
        [&](const Declare& declare) { return variations_[declare.variable].follows_y; },
        [&](const Write& write) { return variations_[write.variable].follows_y; },
        [&](const Load& load) { return variations_[load.results[0]].follows_y; },
        [](const Store&) { return true; }, [](const auto&) { return false; });
  }

  void append(Stmt stmt, unsigned row) {
    const auto rename = [&]<class Id>(Id& id, std::size_t count) {
      if (variations_[id].follows_y)
        id = static_cast<Id>(index(id) + row * count);
    };
    const auto value = [&](Value& id) { rename(id, source_.values.size()); };
    const auto variable = [&](Variable& id) { rename(id, source_.variables.size()); };
    const auto stream = [&](auto& access) {
      if (access.coordinates.empty())
        access.memory = static_cast<Memory>(index(access.memory) + row * source_.memories.size());
    };
    for_each_operand(stmt, value);
    match(
        stmt.node,
        [&](Let& let) {
          value(let.result);
          if (auto* read = std::get_if<Read>(&let.definition))
            variable(read->variable);
          if (const auto* position = std::get_if<Position>(&let.definition);
              position && position->axis == 1)
            let.definition = Apply{Op::Add, {builder_.position(1) * rows_, builder_.integer(row)}};
        },
        [&](Declare& declare) { variable(declare.variable); },
        [&](Write& write) { variable(write.variable); },
        [&](Load& load) {
          stream(load);
          for (Value& result : load.results)
            value(result);
        },
        [&](Store& store) { stream(store); }, [](auto&) {});
    builder_.append(std::move(stmt));
  }

  const Kernel& source_;
  const Variations variations_;
  Builder builder_;
  const unsigned rows_;
};

} // namespace

Kernel stack_rows(const Kernel& kernel, unsigned rows) {
  Kernel stacked = kernel;
  stacked.body.clear();
  const auto extend = [](auto& list, const auto& more) {
    list.insert(list.end(), more.begin(), more.end());
  };
  for (unsigned row = 1; row < rows; ++row) {
    extend(stacked.memories, kernel.memories);
    extend(stacked.values, kernel.values);
    extend(stacked.variables, kernel.variables);
  }
  Stacker(kernel, stacked, rows).statements(kernel.body);
  return stacked;
}

} // namespace brooksim::jit
