#include "sim/jit/parts.h"

#include "base/match.h"
#include "sim/chip/arithmetic.h"
#include "sim/ir/walk.h"

namespace brooksim::jit {

using namespace core;

// The weights are estimates, guided by the benchmark's section `compile`.
std::size_t steps_to_compile(std::span<const Stmt> statements) {
  std::size_t steps = 0;
  for_each_statement(statements, [&](const Stmt& stmt) {
    steps += match(
        stmt.node,
        [&](const Let&) {
          const auto* apply = definition_in<Apply>(stmt);
          return !apply ? 0 : is_intrinsic(apply->op) ? 10 : 1;
        },
        [](const Load& load) { return load.coordinates.empty() ? 0 : 40; },
        [](const Store& store) { return store.coordinates.empty() ? 0 : 40; },
        [](const If&) { return 20; }, [](const Leave&) { return 20; },
        [](const Region& region) { return region.repeats ? 80 : 0; },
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
    stretches.push_back({{first, end}, 4 * steps >= part_size}); // Less is not worth a call.
    first = end;
    steps = 0;
  };
  for (auto stmt = statements.begin(); stmt != statements.end(); ++stmt) {
    const std::size_t own_steps = steps_to_compile({stmt, 1});
    if (steps + own_steps > part_size)
      end_at(stmt);
    if (own_steps > part_size)
      end_at(stmt + 1); // With no steps counted, it is no part.
    else
      steps += own_steps;
  }
  end_at(statements.end());
  return stretches;
}

} // namespace brooksim::jit
