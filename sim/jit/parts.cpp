#include "sim/jit/parts.h"

#include "base/match.h"
#include "sim/chip/arithmetic.h"
#include "sim/ir/walk.h"

namespace brooksim::jit {

using namespace core;

// The weights are estimates. They put the hash and the outputs of the benchmark's section `compile`
// near the times that they take, and overrate its branches.
std::size_t steps_to_compile(std::span<const Stmt> statements) {
  std::size_t steps = 0;
  for_each_statement(statements, [&](const Stmt& stmt) {
    steps += match(
        stmt.node,
        [&](const Let&) {
          const auto* apply = definition_in<Apply>(stmt);
          return !apply ? 0 : is_intrinsic(apply->op) ? 10 : 1;
        },
        [](const Load&) { return 40; }, [](const Store&) { return 40; },
        [](const If&) { return 20; }, [](const Leave&) { return 20; },
        [](const Region& region) { return region.repeats ? 40 : 0; },
        [](const auto&) { return 0; });
  });
  return steps;
}

std::vector<Stretch> cut_into_parts(std::span<const Stmt> statements, std::size_t part_size) {
  if (steps_to_compile(statements) <= part_size)
    return {{statements, false}};

  std::vector<Stretch> stretches;
  auto first = statements.begin();
  std::size_t steps = 0;
  const auto end_at = [&](auto end) {
    // A loop's variables are declared and set just before it. From another function, they would
    // have to stay in memory.
    while (end != first && (std::holds_alternative<Declare>(end[-1].node) ||
                            std::holds_alternative<Write>(end[-1].node)))
      --end;
    stretches.push_back({{first, end}, 4 * steps >= part_size}); // Less is not worth a call.
    first = end;
    steps = 0;
  };
  for (auto stmt = statements.begin(); stmt != statements.end(); ++stmt) {
    const std::size_t own_steps = steps_to_compile({stmt, 1});
    if (steps + own_steps > part_size || escapes(*stmt))
      end_at(stmt);
    if (own_steps > part_size || escapes(*stmt))
      end_at(stmt + 1);
    else
      steps += own_steps;
  }
  end_at(statements.end());
  stretches.push_back({{first, statements.end()}, false});
  return stretches;
}

} // namespace brooksim::jit
