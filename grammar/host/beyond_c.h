// Telling a program that needs a real compiler from one that has a mistake in it.
//
// These are guesses from the text, which is all there is of code that did not parse. A wrong guess
// changes only who reports the error: brooksim, or the system's compiler.
#pragma once

#include "grammar/source.h"

#include <optional>

namespace brooksim::host {

/// Whether the syntax error at `location` is likely to be good C++, or C that only a
/// compiler has: GNU's extensions and wide characters.
bool looks_beyond_c(const Location& location);

/// Whether a compiled host may know the name: from the system's C library, or from the C++ API.
bool is_known_to_compiler(const std::string& name);

std::optional<Location> find_pragma_pack(const SourceFile& file);

/// Whether some line has `main(` in it.
bool mentions_main(const SourceFile& file);

} // namespace brooksim::host
