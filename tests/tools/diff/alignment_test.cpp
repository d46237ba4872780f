// Alignments of random sequences, against the plain table of edit distances and against the edits
// that were made.
#include "tests/support/catch.h"
#include "tools/diff/alignment.h"

#include <algorithm>
#include <numeric>
#include <random>
#include <utility>

namespace brooksim::diff {
namespace {

using Sequence = std::vector<std::uint32_t>;

Sequence random_sequence(std::mt19937& random, std::size_t length, std::uint32_t alphabet) {
  Sequence sequence(length);
  std::ranges::generate(sequence, [&] { return random() % alphabet; });
  return sequence;
}

/// Wagner and Fischer's, a row at a time.
std::size_t edit_distance(const Sequence& left, const Sequence& right) {
  std::vector<std::size_t> row(right.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const std::uint32_t key : left)
    for (std::size_t corner = row[0]++, j = 1; j < row.size(); ++j)
      corner = std::exchange(
          row[j], std::min({row[j] + 1, row[j - 1] + 1, corner + (key != right[j - 1])}));
  return row.back();
}

/// Also requires that the matches are true ones, and in order.
std::size_t edits_found(const Sequence& left, const Sequence& right) {
  std::vector<Match> matches = align(left, right);
  matches.push_back({std::uint32_t(left.size()), std::uint32_t(right.size()), 0});
  std::size_t edits = 0, i = 0, j = 0;
  for (const Match& match : matches) {
    if (match.left < i || match.right < j ||
        !std::ranges::equal(std::span(left).subspan(match.left, match.length),
                            std::span(right).subspan(match.right, match.length)))
      FAIL("a false match at " << match.left << ", " << match.right);
    edits += std::max(match.left - i, match.right - j);
    i = match.left + match.length;
    j = match.right + match.length;
  }
  return edits;
}

TEST_CASE("short sequences are aligned with the fewest edits") {
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    const std::uint32_t alphabet = 1 + random() % 6;
    const Sequence left = random_sequence(random, random() % 30, alphabet);
    const Sequence right = random_sequence(random, random() % 30, alphabet);
    CAPTURE(left, right);
    REQUIRE(edits_found(left, right) == edit_distance(left, right));
  }
}

TEST_CASE("long sequences are aligned with no more edits than were made") {
  const auto [alphabet, block] = GENERATE(
      table<std::uint32_t, std::size_t>({{1U << 30, 0}, {1U << 30, 5000}, {10, 5000}, {2, 5000}}));
  std::mt19937 random(alphabet);
  const Sequence left = random_sequence(random, 60000, alphabet);
  Sequence right = random_sequence(random, block, alphabet);
  std::size_t made = 2 * block;
  for (const std::uint32_t key : std::span(left).first(left.size() - block)) {
    const unsigned dice = random() % 100; // 0 deletes, 1 substitutes and 2 inserts.
    made += dice < 3;
    if (dice == 1 || dice == 2)
      right.push_back(random() % alphabet);
    if (dice >= 2)
      right.push_back(key);
  }
  CAPTURE(alphabet, block);
  CHECK(edits_found(left, right) <= made);
}

TEST_CASE("the work is linear, even where nothing matches") {
  constexpr std::size_t length = 200'000;
  std::size_t comparisons = 0;
  const AlsoMatch count = [&](std::uint32_t, std::uint32_t) { return ++comparisons == 0; };
  CHECK(align(Sequence(length, 1), Sequence(length, 2), count).empty());
  CHECK(comparisons < 250 * length);
}

} // namespace
} // namespace brooksim::diff
