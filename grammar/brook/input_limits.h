// How large a source may be. Each limit is far above any real program; they exist so that a damaged
// or hostile file is refused quickly, and so that everything downstream may recurse over a tree.
#pragma once

#include <cstddef>

namespace brooksim {

/// Of one file, and of all the files that one `.br` file includes, counted each time they are read.
constexpr std::size_t max_source_bytes = std::size_t{16} << 20;

/// Before preprocessing, and after.
constexpr std::size_t max_tokens = 2'000'000;

constexpr std::size_t max_include_depth = 64;
constexpr std::size_t max_includes = 10'000;

constexpr std::size_t max_directive_tokens = 100'000;

/// Of an #if, with its macros expanded.
constexpr std::size_t max_condition_tokens = 1000;

/// Tokens copied while macros are expanded: for one call with all those within it, and in all.
constexpr std::size_t max_macro_steps_in_a_call = 5'000'000;
constexpr std::size_t max_macro_steps = 40'000'000;

/// Scalars and vectors in one struct, with those of the structs within it.
constexpr std::size_t max_struct_leaves = 1024;

/// Brackets, macros, structs and calls of kernels, each within their own kind.
constexpr std::size_t max_nesting = 256;

/// Statements and operators within one another: `a + b + c` and `else if` both add levels.
constexpr std::size_t max_tree_depth = 1000;

constexpr std::size_t max_name_bytes = 1024;
constexpr std::size_t max_parameters = 1024;

/// The front end gives up on a file after this many.
constexpr std::size_t max_errors = 20;

/// No more than these are shown for a file.
constexpr std::size_t max_warnings = 100;

} // namespace brooksim
