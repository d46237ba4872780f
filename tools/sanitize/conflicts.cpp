#include "tools/sanitize/conflicts.h"

#include "sim/ir/passes/remove_unused.h"
#include "sim/ir/walk.h"

#include <utility>

namespace brooksim {
namespace {

using namespace core;

/// For each value, whether a store or a branch may depend on it.
std::vector<bool> used_values(const Kernel& kernel) {
  std::vector<bool> used(kernel.values.size());
  const Kernel essence = remove_unused(kernel);
  for_each_statement(essence.body, [&](const Stmt& statement) {
    for_each_operand(statement, [&](Value operand) { used[index(operand)] = true; });
  });
  return used;
}

} // namespace

void Conflicts::Touches::add(const Touch& touch) {
  if (!first.statement)
    first = touch;
  else if (!second.statement && first.instance != touch.instance)
    second = touch;
}

const Touch* Conflicts::Touches::other_than(std::uint64_t instance) const {
  if (first.statement && first.instance != instance)
    return &first;
  return second.statement ? &second : nullptr;
}

const Touch* Conflicts::History::load(std::size_t component, const Touch& touch) {
  is_loaded = true;
  loads[component].add(touch);
  const Stores& earlier = stores[component];
  return earlier.changed ? earlier.touches.other_than(touch.instance) : nullptr;
}

const Touch* Conflicts::History::store(std::size_t component, const Touch& touch, Bits bits) {
  Stores& earlier = stores[component];
  earlier.touches.add(touch);
  if (std::exchange(contents[component], bits) == bits)
    return nullptr;
  earlier.changed = true;
  if (const Touch* other = earlier.touches.other_than(touch.instance))
    return other;
  return is_loaded ? loads[component].other_than(touch.instance) : nullptr;
}

Conflicts::Conflicts(const Kernel& kernel, Access access)
    : access_(access), used_(used_values(kernel)), histories_(kernel.memories.size()) {}

std::vector<Conflict> Conflicts::record(const Stmt& statement, const Wavefront& wavefront) {
  const auto* load = std::get_if<Load>(&statement.node);
  const auto* store = std::get_if<Store>(&statement.node);
  if (!load && !store)
    return {};
  const Memory memory = load ? load->memory : store->memory;
  const MemoryInfo& info = wavefront.dispatch.info(memory);
  if (info.access != access_)
    return {};

  History& history = histories_[index(memory)];
  const Bits stored_bits = ~Bits{0} >> (64 - 8 * size_of(info.format.scalar));
  std::vector<Conflict> conflicts;
  for (const unsigned lane : EachLane{wavefront.active & ~wavefront.outside}) {
    const Touch touch{&statement, wavefront.first_instance + lane};
    for (unsigned part = 0; part < info.format.width; ++part) {
      const std::size_t component = wavefront.cells[lane] * info.format.width + part;
      const Touch* other = nullptr;
      if (load && used_[index(load->results[part])])
        other = history.load(component, touch);
      if (store && store->values[part])
        other =
            history.store(component, touch, wavefront[*store->values[part]][lane] & stored_bits);
      if (other && (conflicts.empty() || conflicts.back().lane != lane))
        conflicts.push_back({lane, *other});
    }
  }
  return conflicts;
}

void Conflicts::synchronize() {
  for (History& history : histories_) {
    history.loads.clear();
    history.stores.clear();
  }
}

void Conflicts::reset() {
  for (History& history : histories_)
    history = {};
}

} // namespace brooksim
