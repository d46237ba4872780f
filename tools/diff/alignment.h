// Aligns two long sequences, so that few insertions, deletions and substitutions turn one into the
// other.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace brooksim::diff {

/// The `length` elements from `left` on in one sequence match those from `right` on in the other.
struct Match {
  std::uint32_t left = 0, right = 0, length = 0;
};

/// Whether the elements at these two places match, although their keys differ.
using AlsoMatch = std::function<bool(std::uint32_t left, std::uint32_t right)>;

/// The matches, in order. Time and memory are linear in the lengths. For that, the edits are the
/// fewest possible only if there are at most 1,024 and finding them is not too much work.
std::vector<Match> align(std::span<const std::uint32_t> left, std::span<const std::uint32_t> right,
                         const AlsoMatch& also_match = {});

} // namespace brooksim::diff
