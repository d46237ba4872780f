#include "sim/cost/liveness.h"

#include <utility>

namespace brooksim::cost {

void LiveRange::add(std::size_t start, std::size_t end) {
  auto next = intervals_.upper_bound(end);
  while (next != intervals_.begin() && std::prev(next)->second >= start) {
    start = std::min(start, std::prev(next)->first);
    end = std::max(end, std::prev(next)->second);
    intervals_.erase(std::prev(next));
  }
  if (start < end)
    intervals_.emplace_hint(next, start, end);
}

void LiveRange::add(const LiveRange& other) {
  for (const auto& [start, end] : other.intervals_)
    add(start, end);
}

bool LiveRange::overlaps(const LiveRange& other) const {
  if (other.interval_count() > interval_count())
    return other.overlaps(*this);
  for (const auto& [start, end] : other.intervals_)
    if (const auto next = intervals_.lower_bound(end);
        next != intervals_.begin() && std::prev(next)->second > start)
      return true;
  return false;
}

/// First within each block. Then, from each block that reads a register before it writes it, back
/// along every path to a write.
std::vector<LiveRange> live_ranges(const Code& code) {
  struct Accesses {
    std::map<std::size_t, std::size_t> last_writes; ///< For a block, the time.
    std::vector<std::size_t> live_in;               ///< Blocks.
  };
  std::vector<LiveRange> ranges(code.virtuals.size());
  std::vector<Accesses> accesses(code.virtuals.size());
  std::vector<std::size_t> starts{0};
  for (std::size_t block = 0; block < code.blocks.size(); ++block) {
    std::size_t time = starts.back();
    for (const Bundle bundle : bundles_of(code.blocks[block])) {
      for (const Instruction& instruction : bundle)
        for_each_virtual(instruction.operands, [&](const Operand& operand) {
          auto& [last_writes, live_in] = accesses[operand.number];
          const auto write = last_writes.find(block);
          if (write == last_writes.end())
            live_in.push_back(block);
          ranges[operand.number].add(write == last_writes.end() ? starts.back() : write->second,
                                     time + 1);
        });
      for (const Instruction& instruction : bundle)
        for_each_virtual(instruction.results, [&](const Operand& result) {
          accesses[result.number].last_writes[block] = time + 1;
          ranges[result.number].add(time + 1, time + 2);
        });
      time += 2;
    }
    starts.push_back(time);
  }

  const std::vector<std::vector<std::size_t>> predecessors = predecessors_of(code);
  std::vector<std::size_t> last_visitor(code.blocks.size(), ranges.size());
  for (std::size_t number = 0; number < ranges.size(); ++number)
    for (auto& [last_writes, pending] = accesses[number]; !pending.empty();) {
      const std::size_t block = pending.back();
      pending.pop_back();
      if (std::exchange(last_visitor[block], number) == number)
        continue;
      for (const std::size_t before : predecessors[block]) {
        const auto write = last_writes.find(before);
        if (write == last_writes.end())
          pending.push_back(before);
        ranges[number].add(write == last_writes.end() ? starts[before] : write->second,
                           starts[before + 1]);
      }
    }
  return ranges;
}

} // namespace brooksim::cost
