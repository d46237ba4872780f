// What brcc needs to find in host code, from its tokens alone.
#pragma once

#include "grammar/brook/preprocess/scanner.h"
#include "sdk/translation/edits.h"

#include <set>

namespace brooksim {

using Names = std::set<std::string, std::less<>>;

Names words_in(std::string_view code);

/// The edits that turn stream syntax into C++: `float a<h, w>;`, `iter float i<n> = iter(a, b);`
/// the parameter `float a<>` and the pointer `float (*p)<>`. They are found in macros and in every
/// branch of an #if too.
std::vector<Edit> stream_edits(Tokens tokens);

/// The names that `code` calls as it would a kernel, and does not declare.
Names called_names(std::string_view code);

/// Writes calls of these kernels as `brooksim_stubs::k(...)`. A kernel may have the name of
/// something in the headers that C++ brings in, such as `select` or `y1`. The code must be C: in a
/// class, the name could be a member's.
std::string with_qualified_kernels(std::string_view code, const Names& kernels);

/// Respells C's `_Bool` and `restrict`, and renames its variables that are called `new`, `class`
/// and the like. The code must be C.
std::string with_cpp_words(std::string_view code);

/// Respells `unsigned int4` and its kin, which are Brook+ but not C++, as `uint4`.
std::string with_cpp_vectors(std::string_view code);

/// A prototype for each function that `cpp` defines at file scope, but for `main` and static ones.
std::vector<std::string> function_prototypes(std::string_view cpp);

} // namespace brooksim
