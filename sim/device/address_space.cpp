#include "sim/device/address_space.h"

#include "base/geometry.h"

#include <algorithm>
#include <iterator>

namespace brooksim {
namespace {

constexpr std::uint64_t root_node = 1;
constexpr std::uint64_t first_leaf = UINT64_MAX / AddressSpace::alignment + 1;

} // namespace

std::uint64_t AddressSpace::first_fit(std::uint64_t size) const {
  if (largest_gap(root_node) < size)
    return gap_start(taken_.end());
  std::uint64_t node = root_node;
  while (node < first_leaf)
    node = largest_gap(2 * node) >= size ? 2 * node : 2 * node + 1;
  return (node - first_leaf) * alignment;
}

std::optional<AddressSpace::Range> AddressSpace::first_overlap(Range range) const {
  auto other = taken_.upper_bound(range.start);
  if (other != taken_.begin() && std::prev(other)->second > range.start)
    --other;
  if (other == taken_.end() || other->first >= range.end)
    return std::nullopt;
  return Range{other->first, other->second};
}

void AddressSpace::take(Range range) {
  const auto next = taken_.upper_bound(range.start);
  index_gap(next, false);
  index_gap(taken_.emplace_hint(next, range.start, range.end), true);
  index_gap(next, true);
}

void AddressSpace::give_back(std::uint64_t start) {
  const auto range = taken_.find(start);
  index_gap(range, false);
  index_gap(std::next(range), false);
  index_gap(taken_.erase(range), true);
}

std::uint64_t AddressSpace::gap_start(Ranges::const_iterator next) const {
  return next == taken_.begin() ? 0 : round_up(std::prev(next)->second, alignment);
}

void AddressSpace::index_gap(Ranges::const_iterator next, bool exists) {
  const std::uint64_t start = gap_start(next);
  if (next == taken_.end() || next->first <= start)
    return;
  std::uint64_t largest = exists ? next->first - start : 0;
  for (std::uint64_t node = first_leaf + start / alignment;
       node >= root_node && largest_gap(node) != largest; node /= 2) {
    if (largest == 0)
      largest_gaps_.erase(node);
    else
      largest_gaps_[node] = largest;
    largest = std::max(largest, largest_gap(node ^ 1));
  }
}

std::uint64_t AddressSpace::largest_gap(std::uint64_t node) const {
  const auto found = largest_gaps_.find(node);
  return found == largest_gaps_.end() ? 0 : found->second;
}

} // namespace brooksim
