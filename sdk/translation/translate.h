// What brcc does: a `.br` file in, C++ out.
//
// Kernels are checked here, but not compiled. Their text goes into the program, and libbrook
// compiles it on first use, for whichever engine the program is then run on.
#pragma once

#include "sdk/translation/shader_files.h"
#include "session/options.h"

#include <span>

namespace brooksim {

/// The parts of `x.h`, `x_gpu.h` and `x.cpp`.
struct Translation {
  std::string guard;   ///< The macro that guards `header`.
  std::string header;  ///< `x.h`: the kernels, and their types, as host code sees them.
  std::string kernels; ///< `x_gpu.h`: the kernels' text.
  std::string opening; ///< What `x.cpp` has before it includes those two,
  std::string body;    ///< and after: the functions that call the kernels, and the host code.
  std::vector<std::filesystem::path> inputs; ///< The files that were read.
  std::vector<ShaderFile> shaders;           ///< If they were asked for.
};

struct TranslateOptions {
  std::string name;              ///< The `x` of `x.h`.
  bool line_directives = true;   ///< Off with `-n l`.
  bool extern_c = false;         ///< `-e`: `x.h` declares the host functions, with C linkage.
  bool mends_backslashes = true; ///< In an #include whose file we do not find.
  bool show_warnings = true;
  bool warnings_are_errors = false; ///< `-x`
  bool keeps_shaders = false;       ///< `-k`
};

/// Reports what is wrong with the kernels on stderr, and then returns nothing if it is an error.
/// Throws Error if the file cannot be read.
std::optional<Translation> translate(const std::filesystem::path& source, const Options& options,
                                     const TranslateOptions& how);

/// The `.br` files of one program, each of which may call the kernels of the others. Their #include
/// lines stay as they are spelt. Throws Error if one cannot be read, or has an error.
std::vector<Translation> translate_program(std::span<const std::filesystem::path> sources,
                                           const Options& options, bool show_warnings);

/// Whether a brcc, ours or AMD's, wrote this text.
bool is_generated(std::string_view text);

} // namespace brooksim
