// How large a source may be. Each limit is far above any real program; they exist so that a damaged
// or hostile file is refused quickly, and so that everything downstream may recurse over a tree.
#pragma once

#include <cstddef>

namespace brooksim {

/// Of one file, and of all the files that one `.br` file includes, counted each time they are read.
constexpr std::size_t max_source_bytes = std::size_t{16} << 20;

/// After preprocessing.
constexpr std::size_t max_tokens = 2'000'000;

constexpr std::size_t max_include_depth = 64;

/// Brackets within brackets, and macros within macros.
constexpr std::size_t max_nesting = 256;

/// Statements and operators within one another: `a + b + c` and `else if` both add levels.
constexpr std::size_t max_tree_depth = 1000;

/// The front end gives up on a file after this many.
constexpr std::size_t max_errors = 20;

} // namespace brooksim
