// Builds and runs a program whose host code needs a real compiler.
#pragma once

#include "sdk/options.h"
#include "sdk/process.h"

#include <span>

namespace brooksim {

/// Anything but C and C++ files, so a program saved as `post.txt` works too.
bool is_brook_source(const std::filesystem::path& path);

/// Translates, compiles and links `.br`, `.c` and C++ files, and returns the executable, which lies
/// in the cache. Only what has changed is built again, and nothing is written beside the sources.
/// Honours CXX, CXXFLAGS and LDFLAGS. Diagnostics go to stderr; failure throws Error.
///
/// The executable takes its options from BROOKSIM_OPTIONS.
std::filesystem::path build_native(std::span<const std::filesystem::path> sources,
                                   const Options& options);

/// As run_process, for such an executable. If it crashes, or `--timeout` stops it in host code,
/// this reports the lines that it had reached.
Outcome run_native(Command command);

} // namespace brooksim
