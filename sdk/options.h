// The options that the `brooksim` command and BROOKSIM_OPTIONS have in common.
#pragma once

#include "sim/model/passes.h"
#include "sim/model/profile.h"

#include <filesystem>

namespace CLI {
class App;
}

namespace brooksim {

enum class EngineKind { Sim, Interp, Gpu };

struct Options {
  Profile profile;
  std::vector<std::string> defines;
  std::vector<std::filesystem::path> include_folders;

  EngineKind engine = EngineKind::Sim;
  Arithmetic arithmetic = Arithmetic::R700;
  unsigned threads = 0; ///< 0 for one a core.
  bool json = false;

  FrontEndOptions front_end() const { return {profile.dialect(), defines, include_folders}; }
};

/// The options that say what a program means: `--chip`, `--sdk`, `-a`, `-D`, ...
void add_language_options(CLI::App& app, Options& options);

/// The options that say how it is run and watched: `--engine`, `--sanitize`, `--vram`, ...
void add_run_options(CLI::App& app, Options& options);

} // namespace brooksim
