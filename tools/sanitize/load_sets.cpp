#include "tools/sanitize/load_sets.h"

namespace brooksim {

std::uint32_t LoadSets::unite(std::uint32_t a, std::uint32_t b) {
  const auto [entry, is_new] = unions_.try_emplace({a, b});
  if (is_new) {
    Members both;
    std::ranges::set_union(*sets_[a], *sets_[b], std::back_inserter(both));
    entry->second = number_of(std::move(both));
  }
  return entry->second;
}

std::uint32_t LoadSets::number_of(Members members) {
  const auto [entry, is_new] = numbers_.try_emplace(std::move(members), sets_.size());
  if (is_new)
    sets_.push_back(&entry->first);
  return entry->second;
}

} // namespace brooksim
