#include "sim/ir/passes/flatten_components.h"

#include "base/match.h"
#include "sim/ir/analysis/symmetry.h"
#include "sim/ir/passes/remove_unused.h"
#include "sim/ir/walk.h"

#include <algorithm>

namespace brooksim::core {
namespace {

/// Whether it is straight code on streams of one width, which knows nothing of their shape.
bool is_elementwise(const Kernel& kernel) {
  const auto is_like_the_first = [&](const MemoryInfo& memory) {
    return (memory.access == Access::Input || memory.access == Access::Output) &&
           memory.format.width == kernel.memories[0].format.width;
  };
  const auto is_plain = [](const Stmt& stmt) {
    return definition_in<Apply>(stmt) || definition_in<Literal>(stmt) ||
           definition_in<Constant>(stmt) || std::holds_alternative<Load>(stmt.node) ||
           std::holds_alternative<Store>(stmt.node);
  };
  return std::ranges::all_of(kernel.memories, is_like_the_first) &&
         std::ranges::all_of(kernel.body, is_plain);
}

} // namespace

std::optional<Kernel> flatten_components(const Kernel& kernel) {
  if (!is_elementwise(kernel) || !symmetric_width(kernel, find_variations(kernel, true)))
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
