#include "sim/ir/analysis/neighbours.h"

#include "sim/ir/walk.h"

#include <algorithm>
#include <map>

namespace brooksim::core {
namespace {

/// A value and a number that is added to it.
using Displaced = std::pair<Value, double>;

class NeighbourFinder {
public:
  NeighbourFinder(const Kernel& kernel, const Variations& variations)
      : kernel_(kernel), variations_(variations) {}

  void search(const Block& block) {
    std::map<std::pair<Memory, std::vector<Displaced>>, const Load*> unpaired;
    for (const Stmt& stmt : block) {
      for_each_block(stmt, [&](const Block& inner) { search(inner); });
      const auto* load = std::get_if<Load>(&stmt.node);
      if (!load || !can_pair(*load))
        continue;
      std::vector<Displaced> place(load->coordinates.size());
      std::ranges::transform(load->coordinates, place.begin(),
                             [&](Value value) { return displaced(value); });
      std::vector<Displaced> to_the_left = place;
      to_the_left[0].second -= 1;
      if (const auto left = unpaired.extract({load->memory, to_the_left}))
        pairs[load] = pairs[left.mapped()] = left.mapped();
      else
        unpaired[{load->memory, place}] = load;
    }
  }

  std::unordered_map<const Load*, const Load*> pairs;

private:
  bool can_pair(const Load& load) const {
    const MemoryInfo& memory = kernel_.memories[index(load.memory)];
    return memory.access == Access::Gather && size_of(memory.format) == 4 &&
           !load.coordinates.empty() && !variations_[load.coordinates[0]].stride;
  }

  Displaced displaced(Value value) const {
    double offset = 0;
    while (const auto* apply = variations_.definition<Apply>(value)) {
      if (apply->op == Op::Add || apply->op == Op::Subtract) {
        const auto step = variations_.small_number(kernel_, apply->operands[1]);
        if (!step)
          break;
        offset += apply->op == Op::Add ? *step : -*step;
      } else if (apply->op != Op::Floor && apply->op != Op::FloatToSigned) {
        break;
      }
      value = apply->operands[0];
    }
    return {value, offset};
  }

  const Kernel& kernel_;
  const Variations& variations_;
};

} // namespace

std::unordered_map<const Load*, const Load*> find_neighbours(const Kernel& kernel,
                                                             const Variations& variations) {
  NeighbourFinder finder(kernel, variations);
  finder.search(kernel.body);
  return std::move(finder.pairs);
}

} // namespace brooksim::core
