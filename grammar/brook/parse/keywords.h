// The words that mean something by themselves.
#pragma once

#include "grammar/brook/type.h"

#include <optional>
#include <string_view>

namespace brooksim {

/// One of C's. Brook+'s own (`kernel`, `out`, ...) are keywords only where a name could not stand.
bool is_keyword(std::string_view word);

/// `int`, `unsigned`, `void`, ...
bool is_type_keyword(std::string_view word);

/// A keyword or built-in type that a declaration may start with.
bool is_specifier(std::string_view word);

/// The type that `float4`, `uint` or `int` names.
std::optional<Numeric> numeric_named(std::string_view word);

} // namespace brooksim
