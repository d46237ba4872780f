// How a kernel gets its buffers and words within the device's limit on arguments.
//
// OpenCL promises 1,024 bytes of arguments. The chip's 128 inputs fill them with pointers alone,
// and each field of a struct is a buffer too. So what does not fit travels in memory: first the
// words, and then some of the buffers, copied side by side into one *pool* for the launch.
#pragma once

#include "sim/ir/core.h"

#include <span>
#include <vector>

namespace brooksim::opencl {

/// The kernel takes each buffer that is not pooled, then the pool if any is, then the words.
struct Signature {
  /// A buffer starts at a multiple of this in the pool, which suits every type of OpenCL's.
  static constexpr std::size_t pool_alignment = 128;

  struct Slot {
    core::Memory memory;
    bool is_claims =
        false; ///< Not the memory itself, but a zeroed uint for each of its components.
    bool is_written = false;
    bool is_pooled = false;
  };

  std::vector<Slot> buffers; ///< The launch's, and then the claims.
  /// Otherwise they are in a buffer, followed by the offset of each pooled one / pool_alignment.
  bool words_by_value = true;

  bool has_pool() const;
};

/// One that takes at most `limit` bytes, and pools as little as it can.
Signature plan_signature(const core::Kernel& kernel, std::span<const core::Memory> claimed,
                         std::size_t words, std::size_t limit);

} // namespace brooksim::opencl
