// Value numbering that is blind to which component was loaded finds the values that are computed
// alike. Beside it runs the set of components that each depends on.

#include "sim/ir/passes/flatten_components.h"

#include "base/match.h"
#include "sim/ir/passes/remove_unused.h"

#include <algorithm>
#include <map>

namespace brooksim::core {
namespace {

class SymmetryCheck {
public:
  explicit SymmetryCheck(const Kernel& kernel) : origins_(kernel.values.size()) {}

  /// Takes the statements in order.
  bool allows(const Stmt& stmt) {
    return match(
        stmt.node, [&](const Let& let) { return define(let); },
        [&](const Load& load) {
          for (std::size_t c = 0; c < load.results.size(); ++c)
            origins_[index(load.results[c])] = {index(load.results[0]), 1U << c};
          return true;
        },
        [&](const Store& store) {
          const std::size_t first = origins_[index(*store.values[0])].formula;
          for (std::size_t c = 0; c < store.values.size(); ++c) {
            const Origin& origin = origins_[index(*store.values[c])];
            if (origin.formula != first || (origin.components & ~(1U << c)) != 0)
              return false;
          }
          return true;
        },
        [](const auto&) { return false; });
  }

private:
  struct Origin {
    std::size_t formula;      ///< The index of the first value that is computed in this way.
    std::uint32_t components; ///< A bit for each.
  };

  bool define(const Let& let) {
    Origin& origin = origins_[index(let.result)] = {index(let.result), 0};
    const auto* apply = std::get_if<Apply>(&let.definition);
    if (!apply) // simplify() has merged equal ones.
      return std::holds_alternative<Literal>(let.definition) ||
             std::holds_alternative<Constant>(let.definition);

    std::array<std::size_t, 4> formula{index(apply->op)};
    for (unsigned i = 0; i < arity(apply->op); ++i) {
      const Origin& operand = origins_[index(apply->operands[i])];
      formula[1 + i] = operand.formula;
      origin.components |= operand.components;
    }
    origin.formula = formulas_.emplace(formula, origin.formula).first->second;
    return true;
  }

  std::vector<Origin> origins_; ///< By value.
  std::map<std::array<std::size_t, 4>, std::size_t> formulas_;
};

bool is_symmetric(const Kernel& kernel) {
  const auto is_like_the_first = [&](const MemoryInfo& memory) {
    return (memory.access == Access::Input || memory.access == Access::Output) &&
           memory.format.width > 1 && memory.format.width == kernel.memories[0].format.width;
  };
  if (kernel.memories.empty() || !std::ranges::all_of(kernel.memories, is_like_the_first))
    return false;
  SymmetryCheck check(kernel);
  return std::ranges::all_of(kernel.body, [&](const Stmt& stmt) { return check.allows(stmt); });
}

} // namespace

std::optional<Kernel> flatten_components(const Kernel& kernel) {
  if (!is_symmetric(kernel))
    return std::nullopt;
  Kernel scalar = kernel;
  for (MemoryInfo& memory : scalar.memories)
    memory.format.width = 1;
  for (Stmt& stmt : scalar.body)
    match(
        stmt.node, [](Load& load) { load.results.resize(1); },
        [](Store& store) { store.values.resize(1); }, [](auto&) {});
  return remove_unused(std::move(scalar));
}

} // namespace brooksim::core
