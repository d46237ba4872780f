// Builds and runs a program whose host code needs a real compiler.
#pragma once

#include "base/process.h"
#include "session/options.h"

#include <optional>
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

struct NativeAttempt {
  std::optional<std::filesystem::path> executable;
  bool compiles = false; ///< If so, and there is no executable, it does not link.
  std::string messages;  ///< Of the compiler or the linker, if either failed.
};

/// As build_native, for `.br` files whose kernels have been checked, but nothing is reported.
/// Unless `permissive`, the compiler makes none of its allowances for ill-typed code.
NativeAttempt attempt_native(std::span<const std::filesystem::path> sources, const Options& options,
                             bool permissive);

/// As run_process, for such an executable. If it crashes, or `--timeout` stops it in host code,
/// this reports the lines that it had reached.
Outcome run_native(Command command);

} // namespace brooksim
