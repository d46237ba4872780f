// The system's C++ compiler, and the flags that make it treat old code as compilers then did.
#pragma once

#include <string>
#include <vector>

namespace brooksim {

using Words = std::vector<std::string>;

struct SystemCompiler {
  Words command;         ///< CXX
  Words user_flags;      ///< CXXFLAGS
  Words user_link_flags; ///< LDFLAGS
  /// What its results depend on, beyond its arguments and the files that it reads.
  std::string identity;
  bool is_clang = false;

  /// `language` is "c" or "c++".
  Words compile_flags(std::string_view language) const;

  /// Whether `#include <header>` would work, with `last_folder` searched after the compiler's own.
  bool finds(const std::string& header, const std::string& last_folder) const;
};

/// Throws Error if there is none.
SystemCompiler find_compiler();

} // namespace brooksim
