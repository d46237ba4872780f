// The options that the `brooksim` command and BROOKSIM_OPTIONS have in common.
#pragma once

#include "sim/chip/arithmetic.h"
#include "sim/device/device.h"
#include "sim/lower/profile.h"
#include "sim/runtime/runtime.h"
#include "tools/diff/options.h"
#include "tools/dump/dump.h"
#include "tools/sanitize/problem.h"
#include "tools/trace/trace_target.h"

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
  std::uint32_t seed = 1;     ///< For Arithmetic::Varied.
  std::string cpu;            ///< For the sim engine; empty for the host's.
  unsigned threads = 0;       ///< 0 for one a core.
  std::string device = "gpu"; ///< For the gpu engine: "gpu", "cpu" or an index.
  CardOptions cards;
  RuntimeOptions runtime;
  diff::Options diff;

  bool explain = false;
  bool profiles = false;
  bool sanitize = false;
  SanitizerOptions problems;
  std::optional<TraceTarget> trace;
  TraceFilter trace_filter;

  DumpOptions dump;
  double timeout = 0; ///< Seconds; 0 for none.
  bool json = false;
  bool hex = false;

  FrontEndOptions front_end() const { return front_end(profile); }
  FrontEndOptions front_end(const Profile& under) const {
    return {under.dialect(), defines, include_folders};
  }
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

/// The options that choose this profile, likewise. A program that brcc made remembers them.
std::string profile_options(const Profile& profile);

/// Applies options of every kind on top of `options`. Throws Error, naming `origin`.
void apply_options(std::string_view text, Options& options,
                   std::string_view origin = "BROOKSIM_OPTIONS");

/// White space parts the words of such a text, and a word may stand in double quotes, with
/// backslash escapes. No shell sees them.
std::vector<std::string> split_options(std::string_view text);

/// One word of such a text.
std::string quote_option(const std::string& word);

} // namespace brooksim
