// The VALUE of `NAME=VALUE`: a file, a literal or a generator for an input, and a place and shape
// for an output. Shapes are written width first, as in 640x480.
#pragma once

#include "cli/call/row.h"

#include <filesystem>

namespace brooksim::cli {

struct Contents {
  Shape shape;
  std::vector<std::byte> elements; ///< As in host memory.
};

/// Whether the value leaves its shape to others, as `random` does and `random:8x8` does not.
bool lacks_shape(std::string_view value);

/// `shape` is for a value that lacks one. `seed` is the default for `random`. Throws Error.
Contents read_input(std::string_view value, const Row& row, const std::optional<Shape>& shape,
                    std::uint64_t seed);

struct Destination {
  std::filesystem::path file; ///< Empty to print.
  std::optional<Shape> shape;
};

/// Whether the value is a shape, a file or both, and so not numbers.
bool is_destination(std::string_view value);

Destination parse_output(std::string_view value);

} // namespace brooksim::cli
