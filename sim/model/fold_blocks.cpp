// The kernel for one pass of a reduction.
//
// The card starts from the corner of the block, without running the step for it. Then it takes the
// rest of the first pillar (z), the rest of each first column (y), and the rest of each row (x). So
// a 2x2 block folds as top-left, bottom-left, top-right, bottom-right.

#include "sim/model/builder.h"
#include "sim/model/passes.h"

namespace brooksim {
namespace {

using namespace core;

void count(Term from, Term to, const std::function<void(Term)>& body) {
  Builder& builder = *from.builder;
  const Variable counter = builder.declare(Scalar::Int);
  builder.write(counter, from);
  builder.loop([&](Label done) {
    const Term i = builder.read(counter);
    builder.branch(i < to, {}, [&] { builder.leave(done); });
    body(i);
    builder.write(counter, i + 1);
  });
}

/// The variables of an accumulator, by leaf and component.
using Accumulator = std::vector<std::vector<Variable>>;

/// Appends the step, with its streams replaced by the accumulator and the element at `where`.
void append_step(Builder& builder, const Kernel& step, const Accumulator& accumulator,
                 const std::vector<Value>& where) {
  const std::size_t leaves = accumulator.size();
  for (const Stmt& stmt : step.body) {
    if (const auto* load = std::get_if<Load>(&stmt.node)) {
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
      builder.append(stmt);
    }
  }
}

} // namespace

Kernel fold_blocks(const Kernel& step) {
  const std::size_t leaves = step.memories.size() / 3;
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

  // One loop nest serves the three phases, so the step appears once. Phase p moves along axis 2 -
  // p.
  const Term zero = builder.integer(0);
  const Term one = builder.integer(1);
  count(zero, builder.integer(3), [&](Term phase) {
    const auto along = [&](unsigned axis, const std::function<void(Term)>& body) {
      const Term from = select(phase == 2 - axis, one, zero);
      const Term to = select(phase >= 2 - axis, factor[axis], one);
      count(from, to, [&](Term offset) { body(corner[axis] + offset); });
    };
    along(2, [&](Term z) {
      along(1, [&](Term y) {
        along(0, [&](Term x) { append_step(builder, step, accumulator, {x, y, z}); });
      });
    });
  });

  for (std::size_t leaf = 0; leaf < leaves; ++leaf) {
    std::vector<std::optional<Value>> result;
    for (const Variable variable : accumulator[leaf])
      result.emplace_back(builder.read(variable).value);
    builder.store(static_cast<Memory>(leaves + leaf), {}, result);
  }
  return pass;
}

} // namespace brooksim
