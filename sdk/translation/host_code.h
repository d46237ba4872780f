// What brcc needs to find in host code, from its tokens alone.
#pragma once

#include "sdk/translation/raw_tokens.h"

namespace brooksim {

/// The edits that turn stream syntax into C++: `float a<h, w>;`, `iter float i<n> = iter(a, b);`
/// and the parameter `float a<>`. They are found in macros and in every branch of an #if too.
std::vector<Edit> stream_edits(std::span<const RawToken> tokens);

/// Respells `unsigned int4` and its kin, which are Brook+ but not C++, as `uint4`.
std::string with_cpp_vectors(std::string_view code);

/// A prototype for each function that `cpp` defines at file scope, but for `main` and static ones.
std::vector<std::string> function_prototypes(std::string_view cpp);

} // namespace brooksim
