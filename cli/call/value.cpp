#include "cli/call/value.h"

#include "base/diagnostic.h"
#include "base/files.h"
#include "sim/lower/profile.h"
#include "tools/formats/npy.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>
#include <random>

namespace brooksim::cli {
namespace {

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts(1);
  for (const char letter : text)
    if (letter == separator)
      parts.emplace_back();
    else
      parts.back().push_back(letter);
  return parts;
}

template <class Integer>
std::optional<Integer> whole_number(const std::string& text) {
  Integer number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc{} && end == text.data() + text.size() ? std::optional(number)
                                                                  : std::nullopt;
}

struct Written {
  double value;
  bool is_hexadecimal = false;
};

/// As C writes it: hexadecimal, `inf` and the suffixes `f` and `u` too.
Written number(const std::string& text) {
  char* end = nullptr;
  const double value = std::strtod(text.c_str(), &end);
  const std::string_view suffix = end;
  if (end == text.c_str() || !(suffix.empty() || suffix == "f" || suffix == "u"))
    throw Error(fmt::format("'{}' is not a number, an .npy file or a generator", text),
                "write 1,2,3 or a.npy, or one of random, iota, zeros, ones and fill:NUMBER, "
                "followed by a shape such as :256x256");
  return {value, text.starts_with("0x") || text.starts_with("0X")};
}

Shape checked(const std::vector<std::size_t>& sizes) {
  const double count = std::accumulate(sizes.begin(), sizes.end(), 1.0, std::multiplies{});
  if (sizes.size() > Shape::max_rank || count < 1 || count > limits::elements)
    throw Error(fmt::format("a stream cannot have the shape {}", fmt::join(sizes, "x")),
                "the card takes one to four axes, and from 1 to 2^26 elements");
  return Shape(std::vector<std::uint32_t>(sizes.begin(), sizes.end()));
}

std::optional<Shape> parse_shape(const std::string& text) {
  std::vector<std::size_t> sizes;
  for (const std::string& part : split(text, 'x')) {
    const auto size = whole_number<std::size_t>(part);
    if (!size)
      return std::nullopt;
    sizes.push_back(*size);
  }
  return checked(sizes);
}

/// In hexadecimal, a signed integer may be given by its bits.
void set(NumberArray& array, std::size_t i, Written number, const Row& row) {
  const Scalar scalar = row.columns[i % row.columns.size()].scalar;
  const double count = std::ldexp(1, static_cast<int>(8 * size_of(scalar)));
  const bool has_sign_bit = number.is_hexadecimal && is_integer(scalar) && !is_unsigned(scalar) &&
                            number.value >= count / 2 && number.value < count;
  const double value = has_sign_bit ? number.value - count : number.value;
  require_fit(scalar, value);
  array.set(i, value);
}

// Generators: NAME[:SHAPE], fill:NUMBER[:SHAPE] and random[:SHAPE[:SEED]].

bool is_generator(const std::string& name) {
  return name == "random" || name == "iota" || name == "zeros" || name == "ones" || name == "fill";
}

std::size_t shape_position(const std::vector<std::string>& parts) {
  return parts[0] == "fill" ? 2 : 1;
}

/// Built from the generator's bits, since the standard's distributions differ between libraries.
double random_number(std::mt19937_64& generator, Scalar scalar) {
  const int digits = scalar == Scalar::Double  ? 53
                     : scalar == Scalar::Float ? 24
                     : scalar == Scalar::Char  ? 7
                                               : 8;
  const auto bits = static_cast<double>(generator() >> (64 - digits));
  return is_integer(scalar) ? bits : std::ldexp(bits, -digits);
}

Contents generate(std::vector<std::string> parts, const Row& row, std::optional<Shape> shape,
                  std::uint64_t seed) {
  const std::string name = parts[0];
  const std::size_t at = shape_position(parts);
  if (parts.size() < at || parts.size() > (name == "random" ? 3 : at + 1))
    throw Error(fmt::format("'{}' is not of the form {}", fmt::join(parts, ":"),
                            name == "fill"     ? "fill:NUMBER:SHAPE"
                            : name == "random" ? "random:SHAPE:SEED"
                                               : name + ":SHAPE"));
  parts.resize(at + 2);
  if (!parts[at].empty())
    shape = parse_shape(parts[at]);
  if (!shape)
    throw Error(fmt::format("{} needs a shape", name), "add one, width first, as in :256x256");
  if (!parts[at + 1].empty() && !whole_number<std::uint64_t>(parts[at + 1]))
    throw Error(fmt::format("the seed '{}' is not a whole number", parts[at + 1]));

  std::mt19937_64 generator(whole_number<std::uint64_t>(parts[at + 1]).value_or(seed));
  const Written fill = name == "fill" ? number(parts[1]) : Written{name == "ones" ? 1.0 : 0.0};
  const bool is_random = name == "random";
  const bool counts = name == "iota";
  NumberArray array(row.scalar, *shape, row.columns.size());
  for (std::size_t i = 0; i < array.count(); ++i) {
    const Scalar scalar = row.columns[i % row.columns.size()].scalar;
    // A small integer counts up to its greatest value, and starts again.
    const std::size_t period = size_of(scalar) >= 4
                                   ? array.count()
                                   : 1U << (8 * size_of(scalar) - (is_unsigned(scalar) ? 0 : 1));
    set(array, i,
        is_random ? Written{random_number(generator, scalar)}
        : counts  ? Written{static_cast<double>(i % period)}
                  : fill,
        row);
  }
  return {*shape, row.pack(std::move(array))};
}

// Literals: 1,2,3 or 1,2/3,4 by rows, or [[1,2],[3,4]] to any depth.

/// Takes one list or number from the front of `text`, and returns its shape.
std::vector<std::size_t> take_literal(std::string_view& text, std::vector<Written>& numbers,
                                      unsigned depth) {
  if (!text.starts_with('[') || depth > Shape::max_rank) {
    const std::size_t end = std::min(text.find_first_of(",]"), text.size());
    numbers.push_back(number(std::string(text.substr(0, end))));
    text.remove_prefix(end);
    return {};
  }
  std::vector<std::size_t> axes;
  std::size_t count = 0;
  do {
    text.remove_prefix(1);
    const std::vector<std::size_t> inner = take_literal(text, numbers, depth + 1);
    if (count++ > 0 && inner != axes)
      throw Error("the rows of the literal differ in length");
    axes = inner;
  } while (text.starts_with(','));
  if (!text.starts_with(']'))
    throw Error("the literal lacks a ']'");
  text.remove_prefix(1);
  axes.insert(axes.begin(), count);
  return axes;
}

NumberArray parse_literal(std::string text, const Row& row) {
  std::erase(text, ' ');
  std::ranges::replace(text, ';', '/');
  if (!text.starts_with('[')) {
    const std::vector<std::string> rows = split(text, '/');
    text = rows.size() == 1 ? "[" + text + "]" : fmt::format("[[{}]]", fmt::join(rows, "],["));
  }
  std::vector<Written> numbers;
  std::string_view rest = text;
  std::vector<std::size_t> axes = take_literal(rest, numbers, 0);
  if (!rest.empty())
    throw Error(fmt::format("'{}' follows the end of the literal", rest));

  // Vectors may be written end to end, and one number stands for a whole vector.
  const std::size_t width = row.columns.size();
  if (numbers.size() == 1)
    numbers.resize(axes.back() = width, numbers[0]);
  if (width > 1 && axes.back() != width && axes.back() % width == 0) {
    axes.back() /= width;
    axes.push_back(width);
  }
  NumberArray array(row.scalar, axes);
  for (std::size_t i = 0; i < numbers.size(); ++i)
    set(array, i, numbers[i], row);
  return array;
}

Contents contents_of(NumberArray array, const Row& row) {
  std::vector<std::size_t> sizes(array.axes.rbegin(), array.axes.rend());
  if (const std::size_t width = row.columns.size(); width > 1) {
    if (sizes.empty() || sizes.front() != width)
      throw Error(fmt::format("{} needs a last axis of {}, but the array's shape is ({})",
                              row.element.name, width, fmt::join(array.axes, ", ")),
                  fmt::format("reshape it to (..., {})", width));
    sizes.erase(sizes.begin());
  }
  if (sizes.empty())
    sizes.push_back(1);
  return {checked(sizes), row.pack(std::move(array))};
}

} // namespace

bool lacks_shape(std::string_view value) {
  const std::vector<std::string> parts = split(value, ':');
  const std::size_t at = shape_position(parts);
  return is_generator(parts[0]) && (parts.size() <= at || parts[at].empty());
}

Contents read_input(std::string_view value, const Row& row, const std::optional<Shape>& shape,
                    std::uint64_t seed) {
  if (const std::vector<std::string> parts = split(value, ':'); is_generator(parts[0]))
    return generate(parts, row, shape, seed);
  if (value.ends_with(".npy") || value.ends_with(".npz"))
    return contents_of(parse_npy(read_file(value), row.scalar, value), row);
  return contents_of(parse_literal(std::string(value), row), row);
}

bool is_destination(std::string_view value) {
  const std::string first = split(value, ':')[0];
  return first == "-" || first.ends_with(".npy") || first.ends_with(".png") ||
         first.find_first_not_of("0123456789x") == std::string::npos;
}

Destination parse_output(std::string_view value) {
  const std::size_t colon = value.rfind(':');
  Destination destination{value,
                          parse_shape(std::string(value.substr(colon + 1)))}; // npos + 1 is 0
  if (destination.shape)
    destination.file = colon == std::string_view::npos ? "" : value.substr(0, colon);
  if (destination.file == "-")
    destination.file.clear();
  const std::filesystem::path extension = destination.file.extension();
  if (!destination.file.empty() && extension != ".npy" && extension != ".png")
    throw Error(
        fmt::format("'{}' is not a place for an output", value),
        "write out.npy or out.png, a shape such as 256x256 to print it, or both: out.png:256x256");
  return destination;
}

} // namespace brooksim::cli
