#include "grammar/brook/parse/literals.h"

#include "grammar/rejection.h"

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/locale/utf.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <iterator>

namespace brooksim {
namespace {

using syntax::Basic;

[[noreturn]] void reject_number(const Token& token) {
  reject(token.location, fmt::format("'{:.40}' is not a number", token.text));
}

syntax::IntegerLiteral integer(const Token& token, std::string_view digits, int base) {
  syntax::IntegerLiteral literal{.decimal = base == 10};
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), literal.value, base);
  if (error == std::errc::result_out_of_range)
    reject(token.location, "this integer does not fit in 64 bits");
  const std::string_view suffix(end, digits.end());
  if (base == 8 && (suffix.starts_with('8') || suffix.starts_with('9')))
    reject(token.location, fmt::format("'{}' is not an octal digit", suffix.front()),
           "a leading zero makes a number octal");
  const std::size_t us = std::ranges::count(suffix, 'u');
  literal.is_unsigned = us > 0;
  literal.longs = std::ranges::count(suffix, 'l');
  if (error != std::errc() || us > 1 || literal.longs > 2 || us + literal.longs != suffix.size())
    reject_number(token);
  return literal;
}

/// Rounds once, straight to `Float`.
template <class Float>
double floating_value(const Token& token, std::string_view digits, std::chars_format format) {
  Float value = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, format);
  if (end != digits.end() || error == std::errc::invalid_argument)
    reject_number(token);
  if (error != std::errc::result_out_of_range)
    return value;
  long double wide = 0;
  if (std::from_chars(digits.begin(), digits.end(), wide, format).ec != std::errc())
    reject(token.location, "this number is out of the range of every type");
  return wide > 1 ? HUGE_VAL : static_cast<Float>(wide);
}

syntax::FloatLiteral floating(const Token& token, std::string_view digits, bool hexadecimal) {
  const auto format = hexadecimal ? std::chars_format::hex : std::chars_format::general;
  const Basic type = digits.ends_with('f')   ? Basic::Float
                     : digits.ends_with('l') ? Basic::LongDouble
                                             : Basic::Double;
  digits.remove_suffix(type != Basic::Double);
  return {type == Basic::Float ? floating_value<float>(token, digits, format)
                               : floating_value<double>(token, digits, format),
          type, floating_value<double>(token, digits, format)};
}

/// Takes up to `most` digits from the front of `rest`.
std::uint32_t escape_digits(const Token& token, std::string_view& rest, std::size_t most,
                            int base) {
  const std::string_view digits = rest.substr(0, most);
  std::uint32_t value = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, base);
  if (error != std::errc())
    reject(token.location, "an escape sequence here has no digits, or too many",
           "write a backslash as \\\\");
  rest.remove_prefix(end - digits.begin());
  return value;
}

/// `rest` starts just after the backslash.
void append_escape(const Token& token, std::string_view& rest, std::string& bytes) {
  constexpr std::string_view letters = "abefnrtv", meanings = "\a\b\033\f\n\r\t\v";
  const char c = rest.front();
  if (c >= '0' && c <= '7') {
    bytes += static_cast<char>(escape_digits(token, rest, 3, 8));
    return;
  }
  rest.remove_prefix(1);
  if (c == 'x')
    bytes += static_cast<char>(escape_digits(token, rest, rest.size(), 16));
  else if (c == 'u' || c == 'U')
    boost::locale::utf::utf_traits<char>::encode(escape_digits(token, rest, c == 'u' ? 4 : 8, 16),
                                                 std::back_inserter(bytes));
  else
    bytes += letters.find(c) == std::string_view::npos ? c : meanings[letters.find(c)];
}

} // namespace

syntax::Expr number_literal(const Token& token) {
  const std::string lower = boost::to_lower_copy(std::string(token.text));
  const bool hexadecimal = lower.starts_with("0x");
  const std::string_view digits = std::string_view(lower).substr(hexadecimal ? 2 : 0);
  if (digits.find_first_of(hexadecimal ? "p" : ".e") != std::string_view::npos)
    return {floating(token, digits, hexadecimal), token.location};
  const bool octal = digits.size() > 1 && digits[0] == '0' && digits[1] <= '9';
  return {integer(token, digits, hexadecimal ? 16 : octal ? 8 : 10), token.location};
}

syntax::Expr character_literal(const Token& token) {
  const std::string bytes = string_bytes(token);
  if (bytes.empty() || bytes.size() > 4)
    reject(token.location, "a character constant holds one character",
           "a string goes in double quotes");
  // Several characters are packed as gcc packs them.
  std::uint32_t packed = 0;
  for (const char byte : bytes)
    packed = packed << 8 | static_cast<unsigned char>(byte);
  const std::int64_t value =
      bytes.size() == 1 ? static_cast<std::int8_t>(packed) : static_cast<std::int32_t>(packed);
  return {syntax::IntegerLiteral{.value = static_cast<std::uint64_t>(value), .character = true},
          token.location};
}

std::string string_bytes(const Token& token) {
  std::string bytes;
  for (std::string_view rest = token.text.substr(1, token.text.size() - 2); !rest.empty();) {
    const char c = rest.front();
    rest.remove_prefix(1);
    if (c == '\\' && !rest.empty())
      append_escape(token, rest, bytes);
    else
      bytes += c;
  }
  return bytes;
}

} // namespace brooksim
