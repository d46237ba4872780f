// Numbers for sets of loads, so that one taint can stand for all the loads that feed a value.
#pragma once

#include "sim/ir/core.h"

#include <map>

namespace brooksim {

class LoadSets {
public:
  using Members = std::vector<const core::Stmt*>;

  bool empty() const { return sets_.empty(); }
  const Members& operator[](std::uint32_t set) const { return *sets_[set]; }

  std::uint32_t only(const core::Stmt& load) { return number_of({&load}); }
  std::uint32_t unite(std::uint32_t a, std::uint32_t b);

private:
  std::uint32_t number_of(Members members);

  std::map<Members, std::uint32_t> numbers_; ///< Members are sorted.
  std::vector<const Members*> sets_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> unions_;
};

} // namespace brooksim
