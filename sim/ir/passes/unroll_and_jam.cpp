// With no branch on y, all rows take the same path. So control flow stays as it is, and so does any
// statement that does not follow y. The others are repeated, with values and variables of their
// own.

#include "sim/ir/passes/unroll_and_jam.h"

#include "base/match.h"
#include "sim/ir/analysis/variation.h"
#include "sim/ir/builder.h"
#include "sim/ir/walk.h"

namespace brooksim::core {
namespace {

/// Whether all rows take one path, and their order cannot matter.
bool can_jam(const Kernel& kernel, const Variations& variations) {
  const auto is_scatter = [&](const auto& access) {
    return kernel.memories[index(access.memory)].access == Access::Scatter;
  };
  bool is_possible = kernel.group_size == 0;
  for_each_statement(kernel.body, [&](const Stmt& stmt) {
    is_possible &= match(
        stmt.node, [&](const If& branch) { return !variations[branch.condition].follows_y; },
        [&](const Load& load) { return !is_scatter(load); },
        [&](const Store& store) { return !is_scatter(store); }, [](const auto&) { return true; });
  });
  return is_possible;
}

class Jammer {
public:
  Jammer(const Kernel& source, const Variations& variations, Kernel& result, unsigned rows)
      : source_(source), variations_(variations), builder_(result), rows_(rows) {}

  void statements(const Block& block) {
    for (auto next = block.begin(); next != block.end();) {
      const auto first = next++;
      const Stmt& stmt = *first;
      builder_.location = stmt.location;
      const auto inner = [&](const Block& body) {
        return builder_.block([&] { statements(body); });
      };
      if (const auto* branch = std::get_if<If>(&stmt.node)) {
        builder_.append({If{branch->condition, inner(branch->then_block), inner(branch->else_block),
                            branch->is_artificial},
                         stmt.location});
      } else if (const auto* region = std::get_if<Region>(&stmt.node)) {
        builder_.append(
            {Region{region->label, region->repeats, inner(region->body)}, stmt.location});
      } else if (!follows_y(stmt)) {
        append(stmt, 0);
      } else {
        while (next != block.end() && continues(next[-1], *next))
          ++next;
        for (unsigned row = 0; row < rows_; ++row)
          std::for_each(first, next, [&](const Stmt& link) { append(link, row); });
      }
    }
  }

private:
  /// A chain, such as a product and the sum that takes it, stays together. Apart, its links would
  /// hold a register for each row.
  static bool continues(const Stmt& earlier, const Stmt& later) {
    bool uses = false;
    for_each_result(earlier, [&](Value result) {
      for_each_operand(later, [&](Value operand) { uses |= operand == result; });
    });
    return uses && std::holds_alternative<Let>(later.node);
  }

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
  const Variations& variations_;
  Builder builder_;
  const unsigned rows_;
};

} // namespace

std::optional<Kernel> unroll_and_jam(const Kernel& kernel, unsigned rows) {
  const Variations variations = find_variations(kernel, true);
  if (!can_jam(kernel, variations))
    return std::nullopt;
  Kernel jammed = kernel;
  jammed.body.clear();
  const auto extend = [](auto& list, const auto& more) {
    list.insert(list.end(), more.begin(), more.end());
  };
  for (unsigned row = 1; row < rows; ++row) {
    extend(jammed.memories, kernel.memories);
    extend(jammed.values, kernel.values);
    extend(jammed.variables, kernel.variables);
  }
  Jammer(kernel, variations, jammed, rows).statements(kernel.body);
  return jammed;
}

} // namespace brooksim::core
