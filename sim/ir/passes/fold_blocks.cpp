// The card starts from the corner of the block, without running the step for it. Then it takes the
// rest of the first pillar (z), the rest of each first column (y), and the rest of each row (x). So
// a 2x2 block folds as top-left, bottom-left, top-right, bottom-right.

#include "sim/ir/passes/fold_blocks.h"

#include "sim/ir/clone.h"
#include "sim/ir/walk.h"

namespace brooksim::core {
namespace {

void count(Term from, Term to, const std::function<void(Term)>& body) {
  Builder& builder = *from.builder;
  const Variable counter = builder.declare(Scalar::Int);
  builder.write(counter, from);
  builder.loop([&](Label done) {
    const Term i = builder.read(counter);
    builder.artificial_unless(i < to, [&] { builder.leave(done); });
    body(i);
    builder.write(counter, i + 1);
  });
}

/// The variables of an accumulator, by leaf and component.
using Accumulator = std::vector<std::vector<Variable>>;

/// The pass has no memories for the accumulator, so those of the step's gathers move down.
Stmt with_gathers_moved(Stmt stmt, std::size_t leaves) {
  const auto move_down = [&](Stmt& each) {
    auto* let = std::get_if<Let>(&each.node);
    if (auto* size = let ? std::get_if<Size>(&let->definition) : nullptr)
      size->memory = static_cast<Memory>(index(size->memory) - leaves);
    if (auto* load = std::get_if<Load>(&each.node))
      load->memory = static_cast<Memory>(index(load->memory) - leaves);
  };
  move_down(stmt);
  for_each_block(stmt, [&](Block& inner) { for_each_statement(inner, move_down); });
  return stmt;
}

/// Appends the step, with its streams replaced by the accumulator and the element at `where`.
void append_step(Builder& builder, const Kernel& step, const Accumulator& accumulator,
                 const std::vector<Value>& where) {
  const std::size_t leaves = accumulator.size();
  for (const Stmt& stmt : step.body) {
    if (const auto* load = std::get_if<Load>(&stmt.node); load && load->coordinates.empty()) {
      const std::size_t leaf = index(load->memory) % leaves;
      if (index(load->memory) >= leaves)
        builder.append({Load{static_cast<Memory>(leaf), where, load->results}, stmt.location});
      else
        for (std::size_t i = 0; i < load->results.size(); ++i)
          builder.append({Let{load->results[i], Read{accumulator[leaf][i]}}, stmt.location});
    } else if (const auto* store = std::get_if<Store>(&stmt.node)) {
      for (std::size_t i = 0; i < store->values.size(); ++i)
        builder.write(accumulator[index(store->memory) % leaves][i], *store->values[i]);
    } else {
      builder.append(with_gathers_moved(stmt, leaves));
    }
  }
}

/// What the loops over a block work with.
struct BlockWalk {
  Builder& builder;
  std::vector<Term> factor, corner;
  std::function<void(const std::vector<Value>& where)> step;
};

/// One loop nest serves the three phases, so the step appears once. They move along z, y and x.
void walk_in_one_nest(const BlockWalk& walk) {
  const Term zero = walk.builder.integer(0);
  const Term one = walk.builder.integer(1);
  count(zero, walk.builder.integer(3), [&](Term phase) {
    const auto along = [&](unsigned axis, const std::function<void(Term)>& body) {
      const Term from = select(phase == 2 - axis, one, zero);
      const Term to = select(phase >= 2 - axis, walk.factor[axis], one);
      count(from, to, [&](Term offset) { body(walk.corner[axis] + offset); });
    };
    along(2, [&](Term z) {
      along(1, [&](Term y) { along(0, [&](Term x) { walk.step({x, y, z}); }); });
    });
  });
}

/// The loops of the phase that moves along `innermost`, from the one over `axis` inward.
void walk_phase(const BlockWalk& walk, unsigned axis, unsigned innermost,
                std::vector<Value> where) {
  count(walk.builder.integer(axis == innermost ? 1 : 0), walk.factor[axis], [&](Term offset) {
    where[axis] = walk.corner[axis] + offset;
    if (axis > innermost)
      return walk_phase(walk, axis - 1, innermost, where);
    Cloner copy(walk.builder);
    for (Stmt& stmt : walk.builder.block([&] { walk.step(where); }))
      copy.append(std::move(stmt));
  });
}

Kernel fold_with(const Kernel& step, const std::function<void(const BlockWalk&)>& loops) {
  const std::size_t leaves = step.reduced_leaves();
  Kernel pass = step;
  pass.is_reduction = false;
  pass.body.clear();
  pass.memories.erase(pass.memories.begin(), pass.memories.begin() + leaves);
  Builder builder(pass);
  builder.location = step.location;

  std::vector<Term> factor;
  std::vector<Term> corner;
  for (unsigned axis = 0; axis < 3; ++axis) {
    factor.push_back(builder.add_constant(Kind::Int));
    corner.push_back(builder.position(axis) * factor[axis]);
  }

  Accumulator accumulator(leaves);
  for (std::size_t leaf = 0; leaf < leaves; ++leaf) {
    pass.memories[leaf].access = Access::Gather;
    for (const Term first :
         builder.load(static_cast<Memory>(leaf), {corner.begin(), corner.end()})) {
      accumulator[leaf].push_back(builder.declare(pass.memories[leaf].format.scalar));
      builder.write(accumulator[leaf].back(), first);
    }
  }

  loops({builder, factor, corner,
         [&](const std::vector<Value>& where) { append_step(builder, step, accumulator, where); }});

  for (std::size_t leaf = 0; leaf < leaves; ++leaf) {
    std::vector<std::optional<Value>> result;
    for (const Variable variable : accumulator[leaf])
      result.emplace_back(builder.read(variable).value);
    builder.store(static_cast<Memory>(leaves + leaf), {}, result);
  }
  return pass;
}

} // namespace

Kernel fold_blocks(const Kernel& step) { return fold_with(step, walk_in_one_nest); }

Kernel fold_blocks_by_axis(const Kernel& step, unsigned axes) {
  return fold_with(step, [&](const BlockWalk& walk) {
    for (unsigned phase = axes; phase-- > 0;)
      walk_phase(walk, axes - 1, phase, {walk.corner.begin(), walk.corner.end()});
  });
}

} // namespace brooksim::core
