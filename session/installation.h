// Where brooksim's own files are. A build tree is laid out like an install, and both may be moved.
#pragma once

#include <filesystem>

namespace brooksim {

struct Installation {
  std::filesystem::path bin;     ///< `brooksim` and `brcc`.
  std::filesystem::path include; ///< Holds `brook/`.
  std::filesystem::path lib;     ///< Holds `libbrook.so`.
  std::filesystem::path share;   ///< `share/brooksim`, which holds `forum/`.
};

/// The nearest one above the running executable. Throws Error if there is none.
Installation find_installation();

} // namespace brooksim
