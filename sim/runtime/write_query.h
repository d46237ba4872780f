// Counting the instances that write, while a `write_query` is open.
#pragma once

#include "sim/runtime/invocation.h"

namespace brooksim {

/// Lasts for one launch of the workspace's domains, over an output of this extent.
class WriteCounter {
public:
  /// Adds to the workspace's bookkeeping, if the kernel may discard.
  WriteCounter(const Invocation& invocation, const Extent& output);

  /// After the launch.
  void add_to_queries() const;

private:
  RuntimeState& runtime_;
  Extent output_;
  Buffer* marks_ = nullptr;
};

} // namespace brooksim
