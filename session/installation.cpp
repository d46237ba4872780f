// The root of an installation is the folder that has `share/brooksim`.
#include "session/installation.h"

#include "base/diagnostic.h"

#include <fmt/format.h>

namespace brooksim {

Installation find_installation() {
  const std::filesystem::path executable = std::filesystem::read_symlink("/proc/self/exe");
  for (std::filesystem::path root = executable; root.has_relative_path();) {
    root = root.parent_path();
    if (is_directory(root / "share/brooksim"))
      return {root / "bin", root / "include", root / "lib", root / "share/brooksim"};
  }
  throw Error(fmt::format("no folder above '{}' has share/brooksim", executable.string()),
              "move or copy the whole installation, not one program; a symbolic link works too");
}

} // namespace brooksim
