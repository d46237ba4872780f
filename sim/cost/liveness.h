// When each virtual register holds a value that may still be read.
//
// Time counts through the blocks as they are laid out. Bundle n reads at 2n and writes at 2n + 1,
// so a result can take the place of an operand that its own bundle reads last.
#pragma once

#include "sim/cost/code.h"

#include <map>

namespace brooksim::cost {

/// A set of times.
class LiveRange {
public:
  void add(std::size_t start, std::size_t end);
  void add(const LiveRange& other);
  bool overlaps(const LiveRange& other) const;

  bool empty() const { return intervals_.empty(); }
  std::size_t interval_count() const { return intervals_.size(); }
  std::size_t start() const { return intervals_.begin()->first; }
  std::size_t end() const { return intervals_.rbegin()->second; }

private:
  std::map<std::size_t, std::size_t> intervals_; ///< From start to end. No two touch.
};

/// By virtual register.
std::vector<LiveRange> live_ranges(const Code& code);

} // namespace brooksim::cost
