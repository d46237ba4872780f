#include "grammar/il/atoms.h"

#include "grammar/rejection.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <charconv>

namespace brooksim::il {
namespace {

template <class Number>
std::optional<Number> whole_text_as(std::string_view text, auto... base) {
  Number number{};
  const auto [rest, error] = std::from_chars(text.begin(), text.end(), number, base...);
  return error == std::errc{} && rest == text.end() ? std::optional(number) : std::nullopt;
}

std::optional<std::uint32_t> magnitude_of(std::string_view text) {
  return text.starts_with("0x") ? whole_text_as<std::uint32_t>(text.substr(2), 16)
                                : whole_text_as<std::uint32_t>(text);
}

std::string as_written(const syntax::Atom& atom) {
  return fmt::format("{}{:.40}", atom.is_negative ? "-" : "", atom.text);
}

} // namespace

std::uint32_t whole_number(const syntax::Atom& atom, std::string_view what, std::uint32_t least,
                           std::uint32_t most) {
  const std::optional<std::uint32_t> number = magnitude_of(atom.text);
  if (!number || atom.is_negative || *number < least || *number > most)
    reject(atom.location, fmt::format("{} must be a whole number from {} to {}, not '{}'", what,
                                      least, most, as_written(atom)));
  return *number;
}

std::uint32_t integer_bits(const syntax::Atom& atom) {
  const std::optional<std::uint32_t> magnitude = magnitude_of(atom.text);
  if (!magnitude || (atom.is_negative && *magnitude > 0x8000'0000))
    reject(atom.location, fmt::format("'{}' is not an integer of 32 bits", as_written(atom)));
  return atom.is_negative ? 0 - *magnitude : *magnitude;
}

float real_number(const syntax::Atom& atom) {
  const auto number =
      whole_text_as<float>(atom.text.substr(0, atom.text.size() - atom.text.ends_with('f')));
  if (!number || !atom.is_number)
    reject(atom.location, fmt::format("'{}' is not a number that a float holds", as_written(atom)));
  return atom.is_negative ? -*number : *number;
}

std::uint32_t literal_bits(const syntax::Atom& atom) {
  const bool is_integer =
      atom.text.starts_with("0x") || atom.text.find_first_of(".ef") == std::string_view::npos;
  return is_integer ? integer_bits(atom) : std::bit_cast<std::uint32_t>(real_number(atom));
}

RegisterName split_register_name(const syntax::Atom& atom) {
  if (atom.is_number)
    reject(atom.location, fmt::format("expected a register, not '{}'", as_written(atom)),
           "declare the number with dcl_literal, and name that register");
  const std::size_t digits = atom.text.find_last_not_of("0123456789") + 1;
  if (digits == atom.text.size())
    return {atom.text};
  return {atom.text.substr(0, digits),
          whole_number({atom.text.substr(digits), atom.location}, "a register's number")};
}

std::vector<std::string_view> words_of(std::string_view list) {
  std::vector<std::string_view> words;
  for (std::size_t start = 0; start < list.size(); start += words.back().size() + 1)
    words.push_back(list.substr(start, list.find(' ', start) - start));
  return words;
}

std::size_t one_of(const syntax::Atom& atom, std::string_view list) {
  const std::vector<std::string_view> words = words_of(list);
  const auto found = std::ranges::find(words, atom.text);
  if (found == words.end() || atom.is_negative)
    reject(atom.location, fmt::format("'{}' is not allowed here", as_written(atom)),
           fmt::format("write one of: {}", fmt::join(words, ", ")));
  return found - words.begin();
}

const syntax::Atom& bare(const syntax::Operand& operand) {
  if (!operand.index.empty() || !operand.components.empty() || !operand.modifiers.empty())
    reject(operand.head.location,
           fmt::format("'{:.40}' takes no index, swizzle or modifier here", operand.head.text));
  return operand.head;
}

void expect_arguments(const syntax::Part& part, std::size_t least, std::size_t most) {
  if (part.arguments.size() < least || part.arguments.size() > most)
    reject(part.name.location,
           fmt::format("'{}' takes {} in parentheses", part.name.text,
                       most == 0       ? "nothing"
                       : most == 1     ? "one value"
                       : least == most ? fmt::format("{} values", most)
                                       : fmt::format("{} to {} values", least, most)));
}

const syntax::Atom& only_argument(const syntax::Part& part) {
  expect_arguments(part, 1, 1);
  return part.arguments.front();
}

Relation relation_of(const syntax::Part& part) {
  return static_cast<Relation>(one_of(only_argument(part), "eq ne lt le gt ge"));
}

} // namespace brooksim::il
