// Runs AMD's compiler, brcc 1.4.1, which is no part of brooksim.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace brooksim::amd {

struct Compilation {
  enum class Ending { Accepted, Refused, Crashed, Hung };

  Ending ending;
  std::string errors; ///< What it printed, from its first error on.
  /// The IL of each pass, without address translation and with it.
  std::vector<std::string> plain, translated;
};

/// Compiles `source` with `-a`, and keeps the shaders of one kernel. The source must need no
/// preprocessor. Throws Error if `brcc` cannot be run.
Compilation run_brcc(const std::filesystem::path& brcc, const std::string& source,
                     const std::string& kernel);

} // namespace brooksim::amd
