// There is no race if no two instances store to the same element, and a barrier lies on every way
// between a load and a store. The card insisted on the first: each instance owned a run of
// elements, its *slots*. All Shared memories count as one.

#include "sim/ir/analysis/phases.h"

#include "sim/ir/analysis/variation.h"
#include "sim/ir/walk.h"

#include <set>

namespace brooksim::core {
namespace {

/// To Shared memory.
struct Accesses {
  bool loads = false, stores = false;

  bool conflict_with(Accesses other) const {
    return (loads && other.stores) || (stores && other.loads);
  }
  Accesses operator|(Accesses other) const {
    return {loads || other.loads, stores || other.stores};
  }
  bool operator==(const Accesses&) const = default;
};

bool is_shared(const Kernel& kernel, const auto* access) {
  return access && kernel.memories[index(access->memory)].access == Access::Shared;
}

Accesses accesses_in(const Kernel& kernel, const Stmt& stmt) {
  Accesses all{is_shared(kernel, std::get_if<Load>(&stmt.node)),
               is_shared(kernel, std::get_if<Store>(&stmt.node))};
  for_each_block(stmt, [&](const Block& block) {
    for (const Stmt& inner : block)
      all = all | accesses_in(kernel, inner);
  });
  return all;
}

bool waits(const Stmt& stmt) {
  const auto* barrier = std::get_if<Barrier>(&stmt.node);
  return barrier && !barrier->is_fence;
}

/// The n of an index that is n * PositionInGroup + k, with a literal k from 0 to n - 1.
std::optional<int> slots_per_instance(const Kernel& kernel, const Variations& variations,
                                      Value element) {
  const auto without_literal = [&](Value value, Op op) {
    if (const auto* apply = variations.definition<Apply>(value); apply && apply->op == op)
      for (unsigned side = 0; side < 2; ++side)
        if (const auto number = variations.small_number(kernel, apply->operands[side]))
          return std::pair(apply->operands[1 - side], static_cast<int>(*number));
    return std::pair(value, op == Op::Multiply ? 1 : 0);
  };
  const auto [first, slot] = without_literal(element, Op::Add);
  const auto [owner, slots] = without_literal(first, Op::Multiply);
  const bool is_own = variations.definition<PositionInGroup>(owner) && slot >= 0 && slot < slots;
  return is_own ? std::optional(slots) : std::nullopt;
}

bool stores_only_own_slots(const Kernel& kernel, const Variations& variations) {
  std::set<std::optional<int>> layouts;
  for_each_statement(kernel.body, [&](const Stmt& stmt) {
    if (const auto* store = std::get_if<Store>(&stmt.node); is_shared(kernel, store))
      layouts.insert(slots_per_instance(kernel, variations, store->coordinates[0]));
  });
  return layouts.size() <= 1 && !layouts.contains(std::nullopt);
}

/// Whether it holds a barrier, or leaves a region around it. A barrier by itself can stay in a
/// phase.
bool is_collective(const Stmt& stmt) {
  std::set<Label> inner_regions;
  bool found = false;
  const std::span itself(&stmt, 1);
  for_each_statement(itself, [&](const Stmt& inner) {
    if (const auto* region = std::get_if<Region>(&inner.node))
      inner_regions.insert(region->label);
    const auto* leave = std::get_if<Leave>(&inner.node);
    found |= leave ? !inner_regions.contains(leave->label) : waits(inner) && &inner != &stmt;
  });
  return found;
}

struct Structure {
  std::vector<Phase> phases;
  std::vector<Value> conditions; ///< Of the collective branches.
  std::vector<Label> labels;     ///< Of the collective regions.
  bool has_conflict = false;     ///< No barrier parts some load from some store.
};

/// Follows the *pending* accesses, those since the last barrier, along every way that the group may
/// take, until those at the top of each loop no longer grow. Each phase is as long as it can be.
class PhaseFinder {
public:
  explicit PhaseFinder(const Kernel& kernel)
      : kernel_(kernel), at_top_(kernel.label_count), at_exit_(kernel.label_count) {}

  Structure find() && {
    std::vector<Accesses> before;
    do {
      before = at_top_;
      found_ = {};
      statements(kernel_.body, {});
    } while (before != at_top_);
    return std::move(found_);
  }

private:
  /// This and the next return what is pending afterwards.
  Accesses statements(const Block& block, Accesses pending) {
    auto first = block.begin(), last_barrier = block.begin();
    Accesses in_phase;
    // The statement at the border, if there is one, belongs to neither phase.
    const auto cut_at = [&](Block::const_iterator border) {
      if (first != border)
        found_.phases.emplace_back(first, border);
      first = border + (border != block.end());
      in_phase = {};
    };
    for (auto stmt = block.begin(); stmt != block.end(); ++stmt) {
      if (is_collective(*stmt)) {
        cut_at(stmt);
        pending = collective(*stmt, pending);
      } else if (waits(*stmt)) {
        last_barrier = stmt;
        pending = {};
      } else {
        const Accesses next = accesses_in(kernel_, *stmt);
        pending = pending | next;
        found_.has_conflict |= next.conflict_with(pending);
        if (!found_.has_conflict && next.conflict_with(in_phase))
          cut_at(last_barrier); // No access follows it, or that would have conflicted already.
        in_phase = in_phase | next;
      }
    }
    cut_at(block.end());
    return pending;
  }

  Accesses collective(const Stmt& stmt, Accesses pending) {
    if (const auto* branch = std::get_if<If>(&stmt.node)) {
      found_.conditions.push_back(branch->condition);
      const Accesses after_then = statements(branch->then_block, pending);
      return after_then | statements(branch->else_block, pending);
    }
    if (const auto* region = std::get_if<Region>(&stmt.node)) {
      const std::size_t label = index(region->label);
      found_.labels.push_back(region->label);
      const Accesses at_end = statements(region->body, pending | at_top_[label]);
      Accesses& next = (region->repeats ? at_top_ : at_exit_)[label];
      next = next | at_end;
      return at_exit_[label];
    }
    Accesses& at_exit = at_exit_[index(std::get<Leave>(stmt.node).label)];
    at_exit = at_exit | pending;
    return {};
  }

  const Kernel& kernel_;
  std::vector<Accesses> at_top_, at_exit_; ///< By label.
  Structure found_;
};

} // namespace

bool allows_fission(const Kernel& kernel) {
  if (kernel.group_size == 0)
    return false;
  // A group may span rows. So what is uniform here is the same in all its instances.
  const Variations variations = find_variations(kernel, /*along_rows=*/false);
  const auto is_uniform = [&](Value condition) { return variations[condition].is_uniform(); };
  const auto diverges = [&](Label label) { return variations.divergent_regions[index(label)]; };
  const Structure structure = PhaseFinder(kernel).find();
  return std::ranges::all_of(structure.conditions, is_uniform) &&
         std::ranges::none_of(structure.labels, diverges) && !structure.has_conflict &&
         stores_only_own_slots(kernel, variations);
}

std::vector<Phase> find_phases(const Kernel& kernel) { return PhaseFinder(kernel).find().phases; }

} // namespace brooksim::core
