#include "cli/call/output.h"

#include "tools/formats/stream_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <cstring>

namespace brooksim::cli {
namespace {

/// The text of a number, counting through the components of all elements.
using Spelling = std::function<std::string(std::size_t)>;

std::string bits_text(const Row& row, std::span<const std::byte> elements, std::size_t number) {
  const auto [scalar, offset] = row.columns[number % row.columns.size()];
  std::uint64_t bits = 0;
  std::memcpy(&bits, &elements[number / row.columns.size() * row.element.size + offset],
              size_of(scalar));
  return fmt::format("0x{:0{}x}", bits, 2 * size_of(scalar));
}

/// A row of the stream to a line, a vector in parentheses, and a blank line between planes.
void print_text(const PlannedArgument& output, const Spelling& spell) {
  const Shape& shape = output.contents.shape;
  const std::size_t width = output.row.columns.size();
  fmt::print("{}: {} {}\n", output.parameter->name, output.row.element.name, to_string(shape));
  for (std::size_t element = 0; element < shape.count(); ++element) {
    std::vector<std::string> parts(width);
    for (std::size_t i = 0; i < width; ++i)
      parts[i] = spell(element * width + i);
    const std::size_t done = element + 1;
    const bool ends_plane =
        done % (std::size_t{shape.sizes[0]} * shape.sizes[1]) == 0 && done < shape.count();
    fmt::print("{}{}", width == 1 ? parts[0] : fmt::format("({})", fmt::join(parts, ", ")),
               ends_plane                   ? "\n\n"
               : done % shape.sizes[0] == 0 ? "\n"
                                            : " ");
  }
}

/// Every string here is an identifier or a number's text, so none needs escaping.
void print_json(const PlannedArgument& output, const NumberArray& numbers, const Spelling& spell) {
  fmt::print(
      R"({{"format":"brooksim-output","version":1,"name":"{}","type":"{}","axes":[{}],"values":[)",
      output.parameter->name, output.row.element.name, fmt::join(numbers.axes, ","));
  for (std::size_t i = 0; i < numbers.count(); ++i)
    fmt::print("{}{}", i == 0 ? "" : ",", spell(i));
  fmt::print("]}}\n");
}

} // namespace

void deliver(const PlannedArgument& output, std::vector<std::byte> elements,
             const Options& options) {
  const Row& row = output.row;
  const std::vector<std::byte> bits = options.hex ? elements : std::vector<std::byte>();
  const NumberArray numbers = row.unpack(std::move(elements), output.contents.shape);
  const auto spell = [&](std::size_t i) {
    const Scalar scalar =
        options.json ? numbers.scalar : row.columns[i % row.columns.size()].scalar;
    const std::string text =
        options.hex ? bits_text(row, bits, i) : number_text(scalar, numbers.at(i));
    return options.json && (options.hex || !std::isfinite(numbers.at(i))) ? '"' + text + '"' : text;
  };
  if (!output.file.empty())
    save_stream(output.file, numbers, row.columns.size());
  else if (options.json)
    print_json(output, numbers, spell);
  else
    print_text(output, spell);
}

} // namespace brooksim::cli
