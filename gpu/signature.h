// How a kernel gets its buffers and words within the device's limit on arguments.
//
// OpenCL promises 1,024 bytes of arguments. The chip's 128 inputs fill them with pointers alone,
// and each field of a struct is a buffer too. So what does not fit travels in memory: first the
// words, and then some of the buffers, copied side by side into one *pool* for the launch.
#pragma once

#include "sim/chip/arithmetic.h"
#include "sim/device/engine.h"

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

/// The memories that are not Shared.
std::size_t buffer_count(const core::Kernel& kernel);

/// The Scatter memories whose colliding stores are settled as on the other engines: the highest
/// instance wins. A first run, which stores nothing, has each instance claim the components that it
/// would store to. That is possible only if no instance reads what the kernel scatters.
std::vector<core::Memory> claimed_memories(const core::Kernel& kernel, Arithmetic arithmetic);

/// One that takes at most `limit` bytes, and pools as little as it can.
Signature signature_of(const core::Kernel& kernel, Arithmetic arithmetic, std::size_t limit);

/// The domain, the extents of the buffers, and the constants.
std::vector<std::uint32_t> launch_words(const core::Kernel& kernel, const Launch& launch);

// Where it puts them. An extent takes three words, and a constant two.
inline constexpr std::size_t origin_word = 0, domain_word = 3;
constexpr std::size_t extent_word(core::Memory memory) { return 6 + 3 * core::index(memory); }
std::size_t constant_word(const core::Kernel& kernel, std::size_t slot);
std::size_t word_count(const core::Kernel& kernel);

} // namespace brooksim::opencl
