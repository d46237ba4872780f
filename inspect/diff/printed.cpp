// Microsoft's C library of the time printed infinity and NaN as if "#INF", "#IND" and "#QNAN" were
// digits after "1.", and then rounded them like digits: %.2f makes 1.#J of infinity.
#include "inspect/diff/printed.h"

#include <algorithm>
#include <bit>
#include <cctype>
#include <cmath>
#include <cstdlib>
#include <set>

namespace brooksim::diff {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return std::isalpha(static_cast<unsigned char>(c)) || c == '_'; }

/// The rest of the text, read from its front.
struct Cursor {
  std::string_view rest;

  bool take(std::string_view prefix) {
    const bool found = rest.starts_with(prefix);
    rest.remove_prefix(found ? prefix.size() : 0);
    return found;
  }

  template <class Predicate>
  std::string_view take_while(Predicate holds) {
    const std::string_view run(rest.begin(), std::ranges::find_if_not(rest, holds));
    rest.remove_prefix(run.size());
    return run;
  }

  std::string_view since(const Cursor& start) const {
    return start.rest.substr(0, start.rest.size() - rest.size());
  }
};

bool take_space(Cursor& cursor) {
  // Then a non-breaking space in UTF-8 and in Latin-1, a byte-order mark, and DOS's end of file.
  return std::ranges::any_of(
      std::array{" ", "\t", "\r", "\f", "\v", "\xC2\xA0", "\xA0", "\xEF\xBB\xBF", "\x1A"},
      [&](const char* space) { return cursor.take(space); });
}

/// A letter beyond ASCII counts as a sign, so that a word ends before a non-breaking space.
std::string_view take_word(Cursor& cursor) {
  return cursor.take_while([](char c) { return is_letter(c) || is_digit(c); });
}

void take_sign(Cursor& cursor) {
  const bool leads = static_cast<unsigned char>(cursor.rest[0]) >= 0xC0;
  cursor.rest.remove_prefix(1);
  if (leads)
    cursor.take_while([](char c) { return (c & 0xC0) == 0x80; });
}

long take_exponent(Cursor& cursor) {
  Cursor ahead = cursor;
  if (!ahead.take("e") && !ahead.take("E"))
    return 0;
  const Cursor start = ahead;
  if (!ahead.take("+"))
    ahead.take("-");
  const std::string_view digits = ahead.take_while(is_digit);
  if (digits.empty() || digits.size() > 3)
    return 0;
  cursor = ahead;
  return std::stol(std::string(ahead.since(start)));
}

std::optional<PrintedNumber> take_windows_special(Cursor& cursor, bool negative) {
  if (cursor.take("1.$")) {
    take_exponent(cursor);
    return PrintedNumber{negative ? -HUGE_VALL : HUGE_VALL, 0, true};
  }
  if (!cursor.take("1.#"))
    return std::nullopt;
  const std::string_view name =
      cursor.take_while([](char c) { return (c >= 'A' && c <= 'Z' && c != 'E') || c == '0'; });
  take_exponent(cursor);
  const bool rounded = name == "J" || name == "IO";
  if (rounded || name.starts_with("INF"))
    return PrintedNumber{negative ? -HUGE_VALL : HUGE_VALL, 0, rounded && negative};
  return PrintedNumber{NAN};
}

std::optional<PrintedNumber> take_named(Cursor& cursor, bool negative) {
  std::string word(take_word(cursor));
  std::ranges::transform(word, word.begin(), [](unsigned char c) { return std::tolower(c); });
  if (word == "inf" || word == "infinity")
    return PrintedNumber{negative ? -HUGE_VALL : HUGE_VALL};
  if (word != "nan")
    return std::nullopt;
  if (!cursor.take("(ind)"))
    cursor.take("(snan)");
  return PrintedNumber{NAN};
}

/// If there is none, the cursor is left anywhere.
std::optional<PrintedNumber> take_number(Cursor& cursor) {
  const Cursor start = cursor;
  const bool negative = !cursor.take("+") && cursor.take("-");
  if (const auto special = take_windows_special(cursor, negative))
    return special;
  if (!cursor.rest.empty() && is_letter(cursor.rest[0]))
    return take_named(cursor, negative);

  const std::string_view whole = cursor.take_while(is_digit);
  std::string_view fraction;
  if (cursor.rest.size() > 1 && is_digit(cursor.rest[1]) && cursor.take("."))
    fraction = cursor.take_while(is_digit);
  if (whole.empty() && fraction.empty())
    return std::nullopt;
  const long exponent = take_exponent(cursor);

  // Past 17 digits Windows prints zeros and others do not, so all but 64-bit integers are read as
  // the double that was printed.
  const std::string text(cursor.since(start));
  const bool is_integer = fraction.empty() && whole.size() <= 20;
  return PrintedNumber{.value = is_integer ? std::strtold(text.c_str(), nullptr)
                                           : std::strtod(text.c_str(), nullptr),
                       .unit = std::pow(10.0L, exponent - std::ssize(fraction)),
                       .fraction = fraction};
}

/// A text is trimmed if its fractions differ in length and none of them ends in a zero.
void mark_trimmed(std::vector<Token>& tokens) {
  std::set<std::size_t> lengths;
  for (const Token& token : tokens) {
    if (!token.number || token.number->fraction.empty())
      continue;
    if (token.number->fraction.ends_with('0'))
      return;
    lengths.insert(token.number->fraction.size());
  }
  for (Token& token : tokens)
    if (token.number)
      token.number->in_trimmed_text = lengths.size() > 1;
}

Number as_float(long double value) {
  return {Scalar::Float, std::bit_cast<std::uint32_t>(static_cast<float>(value))};
}

} // namespace

std::vector<Token> tokenize(std::string_view text) {
  std::vector<Token> tokens;
  Token next;
  for (Cursor cursor{text}; !cursor.rest.empty();) {
    if (cursor.take("\n")) {
      next = {.line = next.line + 1};
    } else if (take_space(cursor)) {
      ++next.gap;
    } else {
      const Cursor start = cursor;
      next.number = take_number(cursor);
      if (!next.number) {
        cursor = start;
        if (take_word(cursor).empty())
          take_sign(cursor);
      }
      next.text = cursor.since(start);
      tokens.push_back(next);
      next.gap = 0;
    }
  }
  mark_trimmed(tokens);
  return tokens;
}

Likeness likeness(const Token& a, const Token& b, const Tolerance& tolerance) {
  if (!a.number || !b.number)
    return a.text == b.text ? Likeness::Equal : Likeness::Different;
  const PrintedNumber &x = *a.number, &y = *b.number;
  const auto could_be_nan = [](const PrintedNumber& n) {
    return std::isnan(n.value) || n.may_be_nan;
  };
  if (x.value == y.value || (could_be_nan(x) && could_be_nan(y)))
    return Likeness::Equal;
  if (!std::isfinite(x.value) || !std::isfinite(y.value))
    return Likeness::Different;

  constexpr long double slack = 1 + 1e-6L; // Decimal fractions are not exact in binary.
  const long double gap = std::abs(x.value - y.value);
  const auto& [longer, shorter] = std::minmax(
      x, y, [](const PrintedNumber& p, const PrintedNumber& q) { return p.unit < q.unit; });
  const bool close =
      (!longer.in_trimmed_text && gap <= shorter.unit / 2 * slack) ||
      (tolerance.absolute && gap <= *tolerance.absolute * slack) ||
      (tolerance.ulp && distance(as_float(x.value), as_float(y.value)) <= *tolerance.ulp);
  return close ? Likeness::Close : Likeness::Different;
}

} // namespace brooksim::diff
