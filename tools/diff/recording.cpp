// The texts are scanned again for each pass, so that all that is kept of a cell is a key of four
// bytes. The keys only guide the alignment. Each pair is then judged by its text, so neither a
// collision of keys nor a poor alignment can make different texts the same.
#include "tools/diff/recording.h"

#include "tools/diff/alignment.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace brooksim::diff {
namespace {

bool is_undetermined(const Texts& texts, std::size_t cell) {
  return cell < texts.undetermined.size() && texts.undetermined[cell];
}

/// `cell` is the place of `ours` in the output.
Pair judge(const Texts& texts, std::size_t cell, const Token& ours, const Token& theirs) {
  const bool has_moved = ours.is_drawn && theirs.is_drawn &&
                         (ours.gap != theirs.gap || ours.starts_line != theirs.starts_line);
  return {ours, theirs, has_moved ? Likeness::Different : likeness(ours, theirs, texts.tolerance),
          !is_undetermined(texts, cell) || ours.is_number() != theirs.is_number()};
}

/// What the alignment knows of a text's cells.
struct Keys {
  std::vector<std::uint32_t> hashes; ///< The lowest bit is set for a number.
  std::vector<float> values;         ///< Only under a tolerance. NaN for all but a Decimal.

  Keys(std::string_view text, bool with_values) {
    for (Scanner scanner(text); const std::optional<Token> token = scanner.next();) {
      hashes.push_back(hash_of(*token) << 1 | token->is_number());
      if (with_values)
        values.push_back(token->kind == Token::Kind::Decimal ? value_of(*token) : NAN);
    }
  }

  std::uint32_t size() const { return hashes.size(); }
};

/// How many cells lie between the matches, counting two that face each other as one.
std::size_t count_edits(std::span<const Match> matches) {
  std::size_t edits = 0;
  Match last;
  for (const Match& match : matches) {
    edits += std::max(match.left - last.left, match.right - last.right) - last.length;
    last = match;
  }
  return edits;
}

class Pairing {
public:
  explicit Pairing(const Texts& texts)
      : texts_(texts), has_tolerance_(texts.tolerance.ulp || texts.tolerance.absolute),
        ours_(texts.simulated, has_tolerance_), theirs_(texts.recorded, has_tolerance_) {}

  /// Calls `visit(ours, theirs)` with the numbers of cells in each stretch. Either they are equal,
  /// and the cells face each other, or one is 0. A third argument says whether that is certain.
  template <class Visit>
  void for_each_stretch(Visit visit) const {
    Match last;
    for (const Match& match : find_matches()) {
      const std::uint32_t left = last.left + last.length, right = last.right + last.length;
      const std::uint32_t ours = match.left - left, theirs = match.right - right;
      const std::uint32_t both = std::min(ours, theirs);
      // The cells left over go before or after the others, so that numbers face numbers.
      const bool extras_lead = count_same_form(match.left - both, match.right - both, both) >
                               count_same_form(left, right, both);
      if (extras_lead)
        visit(ours - both, theirs - both, false);
      visit(both, both, ours == theirs);
      if (!extras_lead)
        visit(ours - both, theirs - both, false);
      visit(match.length, match.length, true);
      last = match;
    }
  }

private:
  /// The last is an empty one at the end of both texts.
  std::vector<Match> find_matches() const {
    const Match end{ours_.size(), theirs_.size(), 0};
    AlsoMatch also_match;
    if (has_tolerance_ || std::ranges::count(texts_.undetermined, true) > 0)
      also_match = [this](std::uint32_t left, std::uint32_t right) { return is_near(left, right); };
    std::vector<Match> matches = align(ours_.hashes, theirs_.hashes, also_match);
    matches.push_back(end);

    // In a table of like numbers, a shift may save an edit by chance, and hide where a cell really
    // is. So tables of one form stay face to face unless shifting saves most of the edits.
    if (end.left == end.right && count_same_form(0, 0, end.left) == end.left) {
      std::size_t unequal = 0;
      for (std::uint32_t i = 0; i < end.left; ++i)
        unequal += ours_.hashes[i] != theirs_.hashes[i] && !is_near(i, i);
      if (unequal <= 2 * count_edits(matches))
        return {end};
    }
    return matches;
  }

  bool is_near(std::uint32_t left, std::uint32_t right) const {
    if (is_undetermined(texts_, left))
      return count_same_form(left, right, 1) == 1;
    const auto number = [](float value) {
      return Number{Scalar::Float, std::bit_cast<std::uint32_t>(value)};
    };
    return has_tolerance_ && !std::isnan(ours_.values[left]) &&
           agree(number(ours_.values[left]), number(theirs_.values[right]), texts_.tolerance);
  }

  std::uint32_t count_same_form(std::uint32_t left, std::uint32_t right,
                                std::uint32_t length) const {
    std::uint32_t count = 0;
    for (std::uint32_t i = 0; i < length; ++i)
      count += ours_.hashes[left + i] % 2 == theirs_.hashes[right + i] % 2;
    return count;
  }

  const Texts& texts_;
  bool has_tolerance_;
  Keys ours_, theirs_;
};

/// Calls `visit(pair, is_certain)`.
template <class Visit>
void for_each_aligned_pair(const Texts& texts, Visit visit) {
  Scanner ours(texts.simulated), theirs(texts.recorded);
  std::size_t cell = 0;
  const auto pair_next = [&](bool has_ours, bool has_theirs) {
    const auto a = has_ours ? ours.next() : std::nullopt;
    const auto b = has_theirs ? theirs.next() : std::nullopt;
    cell += a.has_value();
    return a && b ? judge(texts, cell - 1, *a, *b) : Pair{a, b};
  };
  if (agree(texts)) {
    for (Pair pair = pair_next(true, true); pair.simulated; pair = pair_next(true, true))
      visit(pair, true);
    return;
  }
  Pairing(texts).for_each_stretch([&](std::uint32_t left, std::uint32_t right, bool is_certain) {
    for (std::uint32_t i = 0; i < std::max(left, right); ++i)
      visit(pair_next(left > 0, right > 0), is_certain);
  });
}

} // namespace

bool agree(const Texts& texts) {
  if (texts.simulated == texts.recorded)
    return true;
  Scanner ours(texts.simulated), theirs(texts.recorded);
  for (std::size_t cell = 0;; ++cell) {
    const std::optional<Token> a = ours.next(), b = theirs.next();
    if (!a || !b)
      return !a && !b;
    if (judge(texts, cell, *a, *b).differs())
      return false;
  }
}

void for_each_pair(const Texts& texts, const std::function<void(const Pair&)>& visit) {
  for_each_aligned_pair(texts, [&](const Pair& pair, bool /*is_certain*/) { visit(pair); });
}

std::vector<Change> find_changes(std::string_view output, std::string_view other) {
  std::vector<Change> changes;
  for_each_aligned_pair({output, other}, [&](const Pair& pair, bool is_certain) {
    if (pair.simulated)
      changes.push_back(!is_certain      ? Change::Unknown
                        : pair.differs() ? Change::Value
                                         : Change::None);
  });
  return changes;
}

} // namespace brooksim::diff
