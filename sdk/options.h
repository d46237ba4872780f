// The options that the `brooksim` command and BROOKSIM_OPTIONS have in common.
#pragma once

#include "inspect/diff/options.h"
#include "inspect/dump.h"
#include "interp/kernel/trace_target.h"
#include "interp/sanitize/problem.h"
#include "sim/model/passes.h"
#include "sim/model/profile.h"
#include "sim/runtime/runtime.h"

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

  std::optional<EngineKind> engine; ///< Without it, `sim` unless another option needs `interp`.
  Arithmetic arithmetic = Arithmetic::R700;
  unsigned threads = 0;       ///< 0 for one a core.
  std::string device = "gpu"; ///< For the gpu engine: "gpu", "cpu" or an index.
  RuntimeOptions runtime;
  diff::Options diff;

  bool explain = false;
  bool sanitize = false;
  Problems ignored_problems;
  std::optional<TraceTarget> trace;

  DumpOptions dump;
  double timeout = 0; ///< Seconds; 0 for none.
  bool json = false;

  FrontEndOptions front_end() const { return {profile.dialect(), defines, include_folders}; }
};

/// The options that say what a program means: `--chip`, `--sdk`, `-a`, `-D`, ...
void add_language_options(CLI::App& app, Options& options);

/// The options that say how it is run and watched: `--engine`, `--sanitize`, `--vram`, ...
void add_run_options(CLI::App& app, Options& options);

/// The options that compare: `--engines`, `--ulp`, ...
void add_diff_options(CLI::App& app, Options& options);

/// `options` with the engine and arithmetic of one side of `--engines`.
Options for_side(Options options, const std::string& side);

/// Those of every kind that `app` was given, as BROOKSIM_OPTIONS would hold them.
std::string given_options(const CLI::App& app);

/// Applies options of every kind on top of `options`. White space parts the words of `text`, and a
/// word may stand in double quotes, with backslash escapes. Throws Error, naming `origin`.
void apply_options(std::string_view text, Options& options,
                   std::string_view origin = "BROOKSIM_OPTIONS");

/// One word of such a text.
std::string quote_option(const std::string& word);

} // namespace brooksim
