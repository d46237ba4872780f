// The standard headers, which are never read from the system: the interpreter has its own library.
//
// Their text is in host/builtin_headers.cpp. It is parsed at every start, so it holds only macros,
// typedefs and enums; the host checker knows the library's functions without a declaration.
#pragma once

#include <optional>
#include <string_view>

namespace brooksim {

/// The text of a header such as "stdio.h" or "brook/stream.h". `name` is in lower case, with
/// forward slashes. The text is read at most once for a module, so it needs no include guard.
std::optional<std::string_view> builtin_header(std::string_view name);

/// What every `.br` file starts with.
std::string_view builtin_prelude();

} // namespace brooksim
