#include "sim/ir/clone.h"

#include "base/match.h"
#include "sim/ir/walk.h"

namespace brooksim::core {
namespace {

template <class Id>
Id renamed(const std::unordered_map<Id, Id>& copies, Id original) {
  const auto copy = copies.find(original);
  return copy == copies.end() ? original : copy->second;
}

} // namespace

void Cloner::append(Stmt stmt) {
  rename(stmt);
  builder_.append(std::move(stmt));
}

Value Cloner::operator[](Value original) const { return renamed(values_, original); }

void Cloner::rename(Stmt& stmt) {
  Kernel& kernel = builder_.kernel();
  for_each_operand(stmt, [&](Value& operand) { operand = renamed(values_, operand); });
  for_each_result(stmt, [&](Value& result) {
    replace(result, builder_.add_value(kernel.kind(result)));
    result = renamed(values_, result);
  });
  match(
      stmt.node,
      [&](Let& let) {
        if (auto* read = std::get_if<Read>(&let.definition))
          read->variable = renamed(variables_, read->variable);
      },
      [&](Declare& declare) {
        variables_[declare.variable] = static_cast<Variable>(kernel.variables.size());
        kernel.variables.push_back(kernel.variables[index(declare.variable)]);
        declare.variable = renamed(variables_, declare.variable);
      },
      [&](Write& write) { write.variable = renamed(variables_, write.variable); },
      [&](Region& region) {
        labels_[region.label] = static_cast<Label>(kernel.label_count++);
        region.label = renamed(labels_, region.label);
      },
      [&](Leave& leave) { leave.label = renamed(labels_, leave.label); }, [](auto&) {});
  for_each_block(stmt, [&](Block& block) {
    for (Stmt& inner : block)
      rename(inner);
  });
}

} // namespace brooksim::core
