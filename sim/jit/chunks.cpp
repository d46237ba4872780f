#include "sim/jit/chunks.h"

#include "base/match.h"
#include "sim/chip/arithmetic.h"
#include "sim/ir/walk.h"

#include <utility>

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
        [](const Write&) { return 1; }, [](const If&) { return 20; },
        [](const Leave&) { return 20; },
        [](const Region& region) { return region.repeats ? 80 : 0; },
        [](const auto&) { return 0; });
  });
  return steps;
}

void Chunker::block(std::span<const Stmt> statements, const Emit& emit) {
  if (is_counted_)
    return emit(statements);

  auto first = statements.begin();
  std::size_t steps = 0; // From `first` on.
  const auto place_up_to = [&](auto end) {
    place(std::exchange(steps, 0), [&] {
      is_counted_ = true;
      emit({first, end});
      is_counted_ = false;
    });
    first = end;
  };
  for (auto stmt = statements.begin(); stmt != statements.end(); ++stmt) {
    const std::size_t own_steps = steps_to_compile({stmt, 1});
    if (steps + own_steps > chunk_size_)
      place_up_to(stmt);
    if (own_steps <= chunk_size_) {
      steps += own_steps;
      continue;
    }
    // It fits no chunk. Only its branches are placed here, and its blocks are cut in their turn.
    place(chunk_size_ / 20, [&] { emit({stmt, 1}); });
    ++first;
  }
  place_up_to(statements.end());
}

void Chunker::chunk(const Body& body) {
  const std::size_t room_outside = std::exchange(room_, chunk_size_);
  outline_(body);
  room_ = room_outside;
}

void Chunker::place(std::size_t steps, const Body& body) {
  // A chunk keeps its variables in registers only if it calls no other. So whatever is worth a call
  // gets one, even if there is room for it.
  if (steps > room_ || 4 * steps >= chunk_size_)
    return chunk(body);
  room_ -= steps;
  body();
}

} // namespace brooksim::jit
