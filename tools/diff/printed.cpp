// Decimal numbers are compared digit by digit, since no binary type tells all of them apart.
//
// Microsoft's C library of the time printed infinity and NaN as if "#INF", "#IND" and "#QNAN" were
// digits after "1.", and then rounded them like digits: %.2f makes 1.#J of infinity.
#include "tools/diff/printed.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cfloat>
#include <cmath>
#include <cstdlib>
#include <string>

namespace brooksim::diff {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
char lower_case(char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; }
bool is_hex_digit(char c) { return is_digit(c) || (lower_case(c) >= 'a' && lower_case(c) <= 'f'); }
/// A letter beyond ASCII counts as a sign, so that a word ends before a non-breaking space.
bool is_letter(char c) { return (lower_case(c) >= 'a' && lower_case(c) <= 'z') || c == '_'; }
bool is_in_word(char c) { return is_letter(c) || is_digit(c); }

/// The rest of the text, read from its front.
struct Cursor {
  std::string_view rest;

  char peek(std::size_t ahead = 0) const { return ahead < rest.size() ? rest[ahead] : '\0'; }

  bool take(std::string_view prefix) {
    const bool found = rest.starts_with(prefix);
    rest.remove_prefix(found ? prefix.size() : 0);
    return found;
  }

  bool take_either(char one, char other) {
    const bool found = peek() == one || peek() == other;
    rest.remove_prefix(found ? 1 : 0);
    return found;
  }

  template <class Predicate>
  std::string_view take_while(Predicate holds) {
    std::size_t length = 0;
    while (length < rest.size() && holds(rest[length]))
      ++length;
    const std::string_view run = rest.substr(0, length);
    rest.remove_prefix(length);
    return run;
  }

  std::string_view since(const Cursor& start) const {
    return start.rest.substr(0, start.rest.size() - rest.size());
  }
};

/// Returns the columns that it fills, if there is any.
std::optional<unsigned> take_space(Cursor& cursor, std::uint32_t column) {
  constexpr unsigned tab_stop = 8;
  if (is_in_word(cursor.peek()))
    return std::nullopt;
  if (cursor.take(" ") || cursor.take("\xC2\xA0") || cursor.take("\xA0")) // UTF-8, and Latin-1
    return 1;
  if (cursor.take("\t"))
    return tab_stop - column % tab_stop;
  if (cursor.take("\r") || cursor.take_either('\f', '\v') || cursor.take("\xEF\xBB\xBF") ||
      (cursor.rest.size() == 1 && cursor.take("\x1A")))
    return 0;
  return std::nullopt;
}

void take_character(Cursor& cursor) {
  const bool leads = static_cast<unsigned char>(cursor.peek()) >= 0xC0;
  cursor.rest.remove_prefix(1);
  if (leads)
    cursor.take_while([](char c) { return (c & 0xC0) == 0x80; });
}

/// It must have a sign, as printf gives it: 00000e10 and 00000e20 are hexadecimal, and not zeros.
long take_exponent(Cursor& cursor) {
  Cursor ahead = cursor;
  if (!ahead.take_either('e', 'E'))
    return 0;
  const Cursor start = ahead;
  if (!ahead.take_either('+', '-'))
    return 0;
  const std::string_view digits = ahead.take_while(is_digit);
  if (digits.empty() || digits.size() > 4)
    return 0;
  cursor = ahead;
  return std::stol(std::string(ahead.since(start)));
}

/// What the text of an infinity or a NaN may stand for. Windows' rounding leaves some in doubt.
struct Special {
  int infinity = 0; ///< Its sign, or 0 if it is none.
  bool nan = false;

  bool operator==(const Special&) const = default;
  bool is_in_doubt() const { return infinity != 0 && nan; }
};

std::optional<Special> take_windows_special(Cursor& cursor, int sign) {
  if (cursor.take("1.$"))
    return Special{sign, true};
  if (!cursor.take("1.#"))
    return std::nullopt;
  const std::string_view name =
      cursor.take_while([](char c) { return c >= 'A' && c <= 'Z' && c != 'E'; });
  cursor.take_while([](char c) { return c == '0'; });
  if (name == "INF")
    return Special{sign};
  if (name == "IO" || name == "J") // Also -1.#IND, which is never positive.
    return Special{sign, sign < 0};
  constexpr std::array nans{"IND", "QNAN", "QNB", "QO", "R", "SNAN", "SNB", "SO", "T"};
  return std::ranges::count(nans, name) > 0 ? std::optional(Special{.nan = true}) : std::nullopt;
}

/// This and the next two leave the cursor anywhere if they find nothing.
std::optional<Special> take_special(Cursor& cursor) {
  const int sign = cursor.peek() == '-' ? -1 : 1;
  cursor.take_either('+', '-');
  if (!is_letter(cursor.peek())) {
    const std::optional<Special> special = take_windows_special(cursor, sign);
    if (special)
      take_exponent(cursor);
    return special;
  }
  const std::string_view word = cursor.take_while(is_in_word);
  const auto is = [&](std::string_view name) {
    return std::ranges::equal(word, name, {}, lower_case);
  };
  if (is("inf") || is("infinity"))
    return Special{sign};
  if (!is("nan"))
    return std::nullopt;
  if (!cursor.take("(ind)"))
    cursor.take("(snan)");
  return Special{.nan = true};
}

/// `0x1.8p+1`, or `3f800000`. These are bits, to which no tolerance applies.
bool take_hexadecimal(Cursor& cursor) {
  if (cursor.take("0x") || cursor.take("0X")) {
    cursor.take_while(is_hex_digit);
    if (is_hex_digit(cursor.peek(1)) && cursor.take("."))
      cursor.take_while(is_hex_digit);
    if (cursor.take_either('p', 'P') && cursor.take_either('+', '-'))
      cursor.take_while(is_digit);
    return true;
  }
  if (cursor.take_while(is_digit).empty())
    return false;
  const Cursor letters = cursor;
  take_exponent(cursor);
  return cursor.since(letters).empty() && !cursor.take_while(is_hex_digit).empty() &&
         !is_letter(cursor.peek());
}

struct Decimal {
  char sign = 0; ///< As printed, if it is.
  std::string_view whole, fraction;
  long exponent = 0;
  bool is_integer = false;

  bool is_negative() const { return sign == '-'; }
};

std::optional<Decimal> take_decimal(Cursor& cursor) {
  Decimal number;
  if (const char sign = cursor.peek(); cursor.take_either('+', '-'))
    number.sign = sign;
  number.whole = cursor.take_while(is_digit);
  const Cursor point = cursor;
  if (is_digit(cursor.peek(1)) && cursor.take("."))
    number.fraction = cursor.take_while(is_digit);
  if (number.whole.empty() && number.fraction.empty())
    return std::nullopt;
  number.exponent = take_exponent(cursor);
  number.is_integer = cursor.since(point).empty();
  return number;
}

/// `is_joined` says that the last token ends here, in which case a point only parts the two, as in
/// 1.4.10.
Token::Kind take_token(Cursor& cursor, bool is_joined) {
  const Cursor start = cursor;
  if (take_special(cursor))
    return Token::Kind::Special;
  if (cursor = start; take_hexadecimal(cursor))
    return Token::Kind::Text;
  if (cursor = start; (!is_joined || cursor.peek() != '.') && take_decimal(cursor))
    return Token::Kind::Decimal;
  cursor = start;
  if (const std::size_t length = escape_length(cursor.rest))
    cursor.rest.remove_prefix(length);
  else if (cursor.take_while(is_in_word).empty())
    take_character(cursor);
  return Token::Kind::Text;
}

Special special_of(const Token& token) {
  Cursor cursor{token.text};
  return *take_special(cursor);
}

Decimal decimal_of(const Token& token) {
  Cursor cursor{token.text};
  return *take_decimal(cursor);
}

/// The one way to write a number's size: 0.`digits` times ten to the `exponent`, with no zero at
/// either end of the digits.
struct Magnitude {
  std::string digits;
  long exponent = 0;

  explicit Magnitude(const Decimal& number) : digits(number.whole) {
    digits += number.fraction;
    digits.erase(0, digits.find_first_not_of('0'));
    if (!digits.empty())
      exponent = number.exponent + std::ssize(digits) - std::ssize(number.fraction);
    digits.erase(digits.find_last_not_of('0') + 1);
  }

  bool operator==(const Magnitude&) const = default;
};

bool is_same_special(Special a, Special b) {
  if (a.is_in_doubt() == b.is_in_doubt())
    return a == b;
  return a.infinity == b.infinity || (a.nan && b.nan);
}

/// Windows prints 17 digits of a double, which tell it from all others, and then zeros.
bool is_same_to_17_digits(const Token& a, const Token& b) {
  constexpr std::size_t longest_integer = 20;
  const Decimal x = decimal_of(a), y = decimal_of(b);
  const auto [fewer, more] = std::minmax({Magnitude(x).digits.size(), Magnitude(y).digits.size()});
  if (fewer > DBL_DECIMAL_DIG || more <= DBL_DECIMAL_DIG ||
      x.fraction.size() != y.fraction.size() || (x.is_integer && x.whole.size() <= longest_integer))
    return false;
  const auto as_double = [](const Token& token) {
    return std::strtod(std::string(token.text).c_str(), nullptr);
  };
  return std::isnormal(as_double(a)) && as_double(a) == as_double(b);
}

bool is_within(long double x, long double y, double bound) {
  constexpr long double slack = 1 + 1e-6L; // Decimal fractions are not exact in binary.
  const long double unseen = std::max(std::abs(x), std::abs(y)) * LDBL_EPSILON;
  return std::abs(x - y) + unseen <= bound * slack;
}

bool is_within_ulp(long double x, long double y, std::uint64_t bound) {
  const auto as_float = [](long double value) -> std::optional<Number> {
    const auto rounded = static_cast<float>(value);
    if (std::isinf(rounded) || (rounded == 0 && value != 0))
      return std::nullopt; // No float printed that.
    return Number{Scalar::Float, std::bit_cast<std::uint32_t>(rounded)};
  };
  const std::optional<Number> a = as_float(x), b = as_float(y);
  return a && b && distance(*a, *b) <= bound;
}

Likeness decimal_likeness(const Token& a, const Token& b, const Tolerance& tolerance) {
  const Decimal x = decimal_of(a), y = decimal_of(b);
  if (x.sign != y.sign && !x.is_negative() && !y.is_negative())
    return Likeness::Different; // `1+2` is not `1 2`.
  if (x.sign == y.sign && (Magnitude(x) == Magnitude(y) || is_same_to_17_digits(a, b)))
    return Likeness::Equal;
  const bool are_integers = x.is_integer && y.is_integer;
  const bool close =
      (tolerance.absolute && is_within(value_of(a), value_of(b), *tolerance.absolute)) ||
      (tolerance.ulp && (are_integers ? value_of(a) == 0 && value_of(b) == 0
                                      : is_within_ulp(value_of(a), value_of(b), *tolerance.ulp)));
  return close ? Likeness::Close : Likeness::Different;
}

/// Whether a picture could be made of it: a sign, or a letter such as `X` or `XXX`.
bool is_stroke(const Token& token) {
  return !token.is_number() && (!is_in_word(token.text[0]) ||
                                token.text.find_first_not_of(token.text[0]) == token.text.npos);
}

} // namespace

std::optional<Token> Scanner::next() {
  std::optional<Token> token = take();
  if (token && token->starts_line)
    is_drawn_ = is_stroke(*token) && rest_of_line_is_drawn();
  if (token)
    token->is_drawn = is_drawn_;
  return token;
}

std::optional<Token> Scanner::take() {
  Cursor cursor{rest_};
  std::uint32_t gap = 0;
  while (true) {
    if (cursor.take("\n")) {
      ++line_;
      gap = column_ = 0;
      starts_line_ = true;
    } else if (const std::optional<unsigned> width = take_space(cursor, column_ + gap)) {
      gap += *width;
    } else {
      break;
    }
  }
  const Cursor start = cursor;
  rest_ = cursor.rest;
  if (rest_.empty())
    return std::nullopt;
  const bool is_joined = !starts_line_ && gap == 0 && is_in_word(*(rest_.data() - 1));
  const Token::Kind kind = take_token(cursor, is_joined);
  const Token token{cursor.since(start), kind, starts_line_, false, line_, gap};
  rest_ = cursor.rest;
  column_ += gap + token.text.size();
  starts_line_ = false;
  return token;
}

bool Scanner::rest_of_line_is_drawn() const {
  Scanner ahead = *this;
  std::optional<Token> token = ahead.take();
  while (token && !token->starts_line && is_stroke(*token))
    token = ahead.take();
  return !token || token->starts_line;
}

std::vector<Token> tokenize(std::string_view text) {
  std::vector<Token> tokens;
  for (Scanner scanner(text); const std::optional<Token> token = scanner.next();)
    tokens.push_back(*token);
  return tokens;
}

// The forms are those of ECMA-48: a control sequence, and a command such as the window's title.
std::size_t escape_length(std::string_view text) {
  Cursor cursor{text};
  if (cursor.take("\33[")) {
    cursor.take_while([](char c) { return c >= '0' && c <= '?'; });
    if (cursor.peek() >= '@' && cursor.peek() <= '~')
      return text.size() - cursor.rest.size() + 1;
  } else if (cursor.take("\33]")) {
    cursor.take_while([](unsigned char c) { return c >= ' '; });
    if (cursor.take("\a") || cursor.take("\33\\"))
      return text.size() - cursor.rest.size();
  }
  return 0;
}

Likeness likeness(const Token& a, const Token& b, const Tolerance& tolerance) {
  if (a.text == b.text)
    return Likeness::Equal;
  if (a.kind != b.kind)
    return Likeness::Different;
  switch (a.kind) {
  case Token::Kind::Decimal: return decimal_likeness(a, b, tolerance);
  case Token::Kind::Special:
    return is_same_special(special_of(a), special_of(b)) ? Likeness::Equal : Likeness::Different;
  case Token::Kind::Text: break;
  }
  return Likeness::Different;
}

long double value_of(const Token& token) {
  return std::strtold(std::string(token.text).c_str(), nullptr);
}

std::size_t hash_of(const Token& token) {
  constexpr std::hash<std::string_view> hash;
  if (token.kind == Token::Kind::Text)
    return hash(token.text);
  if (token.kind == Token::Kind::Special)
    return hash(special_of(token).nan ? "nan" : token.text[0] == '-' ? "-inf" : "inf");
  const Decimal number = decimal_of(token);
  const Magnitude size(number);
  return hash(size.digits) + 2 * size.exponent + number.is_negative();
}

} // namespace brooksim::diff
