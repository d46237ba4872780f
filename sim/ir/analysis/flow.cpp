#include "sim/ir/analysis/flow.h"

#include <algorithm>

namespace brooksim::core {

FlowGraph::Set FlowGraph::reachable(const std::vector<Value>& roots) const {
  Set set;
  set.values_ = values_;
  set.members_.resize(successors_.size());
  std::vector<std::uint32_t> pending(roots.size());
  std::ranges::transform(roots, pending.begin(), [](Value root) { return node(root); });
  while (!pending.empty()) {
    const std::uint32_t next = pending.back();
    pending.pop_back();
    if (!set.members_[next]) {
      set.members_[next] = true;
      pending.insert(pending.end(), successors_[next].begin(), successors_[next].end());
    }
  }
  return set;
}

} // namespace brooksim::core
