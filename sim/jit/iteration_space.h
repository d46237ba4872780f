// The instances of a launch, and the views through which they see its buffers.
//
// A variant of the kernel may number the instances in another way, and then the views change to
// match. No data moves.
#pragma once

#include "sim/device/engine.h"
#include "sim/jit/calling.h"

namespace brooksim::jit {

class IterationSpace {
public:
  /// It points into both.
  IterationSpace(const core::Kernel& kernel, const Launch& launch);

  /// Makes one long row, which leaves no lanes idle, for a kernel that cannot tell where rows end.
  /// Returns false unless the domain is the whole of every stream.
  bool join_rows();
  /// For flatten_components(), once the rows are joined. Returns false if the row would be too
  /// long.
  bool flatten(unsigned components);
  /// For unroll_and_jam(), which has so many copies of each memory.
  void jam(unsigned rows);

  /// A box that holds every instance's position.
  Box positions() const;
  std::vector<Extent> extents() const;
  /// Whether every position lies inside every Input and Output.
  bool is_contained() const;
  /// Whether it has Outputs, and each of its rows starts a cache line in all of them.
  bool has_aligned_outputs() const;
  /// Of the Inputs and Outputs together.
  std::size_t stream_bytes() const;

  Box domain;
  std::size_t instances;
  std::vector<BufferView> views; ///< By memory, but for the Shared ones.

private:
  /// Whether `test(access, view)` holds for every Input and Output.
  template <class Test>
  bool every_stream(const Test& test) const;

  std::span<const core::MemoryInfo> memories_;
  bool has_groups_, rows_are_joined_ = false;
};

} // namespace brooksim::jit
