// Ukkonen's O(ND) algorithm for edit distance, which is Myers' with substitutions: in a table of
// results, a wrong cell is the commonest edit. For d = 0, 1, 2, ... it finds how far d edits reach
// along each diagonal of the edit graph.
//
// That takes time and memory quadratic in d, so d is bounded. Where the bound is too small, the
// sequences are cut at runs that occur once in each, as in patience diff. Where there are none, the
// search keeps the path that got furthest and starts again from its end, as GNU diff does.
#include "tools/diff/alignment.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <unordered_map>
#include <utility>

namespace brooksim::diff {
namespace {

/// A search may go to `most_edits` while there are comparisons to spare, and always to the other.
constexpr int most_edits = 1024, cheap_edits = 16;
constexpr std::int64_t spare_at_start = 1 << 25, spare_per_element = 8;

/// The lengths of the runs at which to cut: first the whole, then each piece, then each of its own.
constexpr std::array<std::uint32_t, 3> anchor_lengths{24, 4, 1};
constexpr std::uint32_t most_anchors = 1 << 15;

struct Cut {
  std::uint32_t left = 0, right = 0;
};

/// The most anchors that are in order on the right too: a longest increasing subsequence.
std::vector<Cut> longest_chain(std::span<const Cut> anchors) {
  std::vector<std::size_t> ends; // Of the best chain of each length.
  std::vector<std::size_t> previous(anchors.size());
  for (std::size_t i = 0; i < anchors.size(); ++i) {
    const auto end = std::ranges::lower_bound(ends, anchors[i].right, {},
                                              [&](std::size_t at) { return anchors[at].right; });
    previous[i] = end == ends.begin() ? i : end[-1];
    if (end == ends.end())
      ends.push_back(i);
    else
      *end = i;
  }
  std::vector<Cut> chain(ends.size());
  for (std::size_t n = chain.size(), at = n > 0 ? ends.back() : 0; n-- > 0; at = previous[at])
    chain[n] = anchors[at];
  return chain;
}

class Aligner {
public:
  Aligner(std::span<const std::uint32_t> left, std::span<const std::uint32_t> right,
          const AlsoMatch& also_match)
      : left_(left), right_(right), also_match_(also_match),
        spare_(spare_at_start + spare_per_element * (std::ssize(left) + std::ssize(right))) {}

  std::vector<Match> run() && {
    align({}, {static_cast<std::uint32_t>(left_.size()), static_cast<std::uint32_t>(right_.size())},
          0);
    return std::move(matches_);
  }

private:
  /// A diagonal of the edit graph is `right - left`, counted from where the search began.
  struct Path {
    int edits = 0, diagonal = 0;
    bool is_complete = false;
  };
  struct Step {
    int diagonal = 0; ///< That it came from.
    int left = -1;    ///< Where it lands; negative if nothing leads there.
  };

  void align(Cut from, Cut to, std::size_t depth) {
    std::uint32_t tail = 0;
    for (; from.left < to.left && from.right < to.right && matches(to.left - 1, to.right - 1);
         ++tail)
      to = {to.left - 1, to.right - 1};

    while (from.left < to.left && from.right < to.right) {
      const Path path = search(from, to);
      std::vector<Cut> anchors;
      while (!path.is_complete && anchors.empty() && depth < anchor_lengths.size())
        anchors = find_anchors(from, to, anchor_lengths[depth++]);
      if (anchors.empty()) {
        from = keep(path, from);
        continue;
      }
      anchors.push_back(to);
      for (const Cut anchor : anchors)
        align(std::exchange(from, anchor), anchor, depth);
    }
    add({to.left, to.right, tail});
  }

  bool matches(std::uint32_t left, std::uint32_t right) const {
    return left_[left] == right_[right] || (also_match_ && also_match_(left, right));
  }

  /// How many elements of the left the best path of so many edits has passed on the diagonal.
  int& reach(int edits, int diagonal) { return reach_[edits * (edits + 1) + diagonal]; }

  /// The edit that leads furthest on the diagonal.
  Step last_edit(int edits, int diagonal) {
    Step best{0, edits == 0 ? 0 : -1};
    // A substitution, a deletion from the left, and an insertion from the right.
    for (const int source : {diagonal, diagonal + 1, diagonal - 1}) {
      if (std::abs(source) >= edits || reach(edits - 1, source) < 0)
        continue;
      const int left = reach(edits - 1, source) + (source >= diagonal ? 1 : 0);
      if (left > best.left && left <= width_ && left + diagonal <= height_)
        best = {source, left};
    }
    return best;
  }

  /// The shortest path to `to`, or else the one that gets furthest.
  Path search(Cut from, Cut to) {
    width_ = to.left - from.left;
    height_ = to.right - from.right;
    Path best;
    std::int64_t furthest = -1;
    for (int edits = 0; edits <= (spare_ > 0 ? most_edits : cheap_edits); ++edits) {
      reach_.resize((edits + 1) * (edits + 1));
      for (int diagonal = -edits; diagonal <= edits; ++diagonal) {
        const int start = last_edit(edits, diagonal).left;
        int& left = reach(edits, diagonal) = start;
        --spare_;
        if (start < 0)
          continue;
        while (left < width_ && left + diagonal < height_ &&
               matches(from.left + left, from.right + left + diagonal))
          ++left;
        spare_ -= left - start;
        if (left == width_ && left + diagonal == height_)
          return {edits, diagonal, true};
        if (const std::int64_t passed = 2LL * left + diagonal; passed > furthest) {
          furthest = passed;
          best = {edits, diagonal};
        }
      }
    }
    return best;
  }

  /// Adds the matches of a path of the last search, and returns where it ends.
  Cut keep(Path path, Cut from) {
    std::vector<Match> backward;
    for (int edits = path.edits, diagonal = path.diagonal; edits >= 0; --edits) {
      const Step step = last_edit(edits, diagonal);
      backward.push_back({from.left + step.left, from.right + step.left + diagonal,
                          static_cast<std::uint32_t>(reach(edits, diagonal) - step.left)});
      diagonal = step.diagonal;
    }
    std::for_each(backward.rbegin(), backward.rend(), [&](Match match) { add(match); });
    return {backward[0].left + backward[0].length, backward[0].right + backward[0].length};
  }

  void add(Match match) {
    if (match.length == 0)
      return;
    if (!matches_.empty() && can_join(matches_.back(), match)) {
      const std::uint32_t more = matches_.back().length;
      match = {match.left - more, match.right - more, match.length + more};
      matches_.pop_back();
    }
    matches_.push_back(match);
  }

  /// A short match inside an insertion may be chance. If it fits as well just before the next one,
  /// it belongs there, and the insertion is whole.
  bool can_join(Match first, Match next) const {
    constexpr std::uint32_t longest_by_chance = 8;
    bool fits = first.length <= longest_by_chance && (first.left + first.length == next.left ||
                                                      first.right + first.length == next.right);
    for (std::uint32_t back = 1; fits && back <= first.length; ++back)
      fits = matches(next.left - back, next.right - back);
    return fits;
  }

  /// Where runs of `length` begin that occur once on each side. To bound the memory, only a sample
  /// is looked at, chosen by content so that both sides choose alike.
  std::vector<Cut> find_anchors(Cut from, Cut to, std::uint32_t length) const {
    const std::uint32_t stride = (to.left - from.left) / most_anchors + 1;
    const auto sample = [&](std::span<const std::uint32_t> keys, std::uint32_t begin,
                            std::uint32_t end, auto visit) {
      constexpr std::uint64_t base = 0x9E37'79B9'7F4A'7C15; // Of a Rabin-Karp hash.
      std::uint64_t hash = 0, oldest = base;
      for (std::uint32_t i = 0; i < length; ++i)
        oldest *= base;
      for (std::uint32_t at = begin; at < end; ++at) {
        hash = (hash + keys[at]) * base - (at - begin >= length ? keys[at - length] * oldest : 0);
        if (at + 1 - begin >= length && static_cast<std::uint32_t>(hash >> 32) % stride == 0)
          visit(hash, at + 1 - length);
      }
    };
    struct Sighting {
      Cut cut;
      std::uint32_t on_left = 0, on_right = 0;
    };
    std::unordered_map<std::uint64_t, Sighting> sightings;
    sample(left_, from.left, to.left, [&](std::uint64_t hash, std::uint32_t at) {
      Sighting& sighting = sightings[hash];
      sighting.cut.left = at;
      ++sighting.on_left;
    });
    sample(right_, from.right, to.right, [&](std::uint64_t hash, std::uint32_t at) {
      if (const auto found = sightings.find(hash); found != sightings.end()) {
        found->second.cut.right = at;
        ++found->second.on_right;
      }
    });
    std::vector<Cut> anchors;
    for (const auto& [hash, sighting] : sightings)
      if (sighting.on_left == 1 && sighting.on_right == 1)
        anchors.push_back(sighting.cut);
    std::ranges::sort(anchors, {}, &Cut::left);
    return longest_chain(anchors);
  }

  std::span<const std::uint32_t> left_, right_;
  const AlsoMatch& also_match_;
  std::int64_t spare_;
  int width_ = 0, height_ = 0; ///< Of the stretch last searched, on the left and on the right.
  std::vector<int> reach_;
  std::vector<Match> matches_;
};

} // namespace

std::vector<Match> align(std::span<const std::uint32_t> left, std::span<const std::uint32_t> right,
                         const AlsoMatch& also_match) {
  return Aligner(left, right, also_match).run();
}

} // namespace brooksim::diff
