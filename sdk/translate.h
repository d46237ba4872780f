// What brcc does: a `.br` file in, C++ out.
//
// Kernels are checked here, but not compiled. Their text goes into the program, and libbrook
// compiles it on first use, for whichever engine the program is then run on.
#pragma once

#include "sdk/options.h"

namespace brooksim {

/// The parts of `x.h`, `x_gpu.h` and `x.cpp`.
struct Translation {
  std::string guard;   ///< The macro that guards `header`.
  std::string header;  ///< `x.h`: the kernels, and their types, as host code sees them.
  std::string kernels; ///< `x_gpu.h`: the kernels' text.
  std::string opening; ///< What `x.cpp` has before it includes those two,
  std::string body;    ///< and after: the functions that call the kernels, and the host code.
  std::vector<std::filesystem::path> inputs; ///< The files that were read.
};

struct TranslateOptions {
  std::string name;            ///< The `x` of `x.h`.
  bool line_directives = true; ///< Off with `-n l`.
  bool extern_c = false;       ///< `-e`: `x.h` declares the host functions, with C linkage.
  bool show_warnings = true;
  bool warnings_are_errors = false; ///< `-x`
};

/// Reports what is wrong with the kernels on stderr, and then returns nothing if it is an error.
/// Throws Error if the file cannot be read.
std::optional<Translation> translate(const std::filesystem::path& source, const Options& options,
                                     const TranslateOptions& how);

/// Whether a brcc, ours or AMD's, wrote this text.
bool is_generated(std::string_view text);

} // namespace brooksim
