// Which addresses of video memory are taken, and where the next buffer fits.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <unordered_map>

namespace brooksim {

/// A first-fit allocator, each of whose operations takes logarithmic time.
class AddressSpace {
public:
  static constexpr std::uint64_t alignment = 256;

  struct Range {
    std::uint64_t start, end;
  };

  /// The lowest multiple of `alignment` at which `size` bytes are free. `size` is not 0.
  std::uint64_t first_fit(std::uint64_t size) const;

  /// The lowest taken range that overlaps this one.
  std::optional<Range> first_overlap(Range range) const;

  /// `range` is free, and need not be aligned.
  void take(Range range);
  void give_back(std::uint64_t start);

private:
  using Ranges = std::map<std::uint64_t, std::uint64_t>;

  /// Where the gap before a taken range, or after the last, starts.
  std::uint64_t gap_start(Ranges::const_iterator next) const;
  /// Enters the gap before `next` in the tree, or takes it out.
  void index_gap(Ranges::const_iterator next, bool exists);
  std::uint64_t largest_gap(std::uint64_t node) const;

  Ranges taken_; ///< The end of each, by its start.
  /// A sparse segment tree, numbered as a heap, with a leaf for each aligned address. A node holds
  /// the size of the largest gap that starts under it. The endless last gap is left out.
  std::unordered_map<std::uint64_t, std::uint64_t> largest_gaps_;
};

} // namespace brooksim
