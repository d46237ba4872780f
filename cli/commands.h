// The commands of `brooksim`. main.cpp fills these structs from the command line; each function
// returns the exit status, or throws Error.
#pragma once

#include "session/options.h"

namespace brooksim::cli {

enum class Host { Auto, Interpreted, Native };

/// A program, and how to run it.
struct RunRequest {
  std::vector<std::filesystem::path> sources;
  std::optional<std::string> kernel;  ///< To be launched by itself, in place of `main`.
  std::vector<std::string> arguments; ///< The program's own, after `--`; or the kernel's.
  Host host = Host::Auto;
  Options options;
  std::string options_text; ///< The same options, as a natively built program takes them.
};

int run(const RunRequest& request);
int call(const RunRequest& request);
int check(const RunRequest& request);
int diff_engines(RunRequest request);
int diff_output(const RunRequest& request, const std::filesystem::path& path);

struct SearchLimits {
  unsigned runs = 200;
  double seconds = 300;
};

int search_for_output(const RunRequest& request, const std::filesystem::path& path,
                      const SearchLimits& limits);

struct ShowRequest {
  std::string file, kernel;
  std::string stage = "ir";        ///< "ir", "il", "isa" or "opencl".
  std::optional<std::string> pass; ///< For "ir": stop after this one.
  bool translated = false;         ///< For "il" and "isa": the shader with address translation.
  std::string arithmetic;          ///< For "opencl": "r700" or "native", if it is given.
};

int show(const ShowRequest& request, const Options& options);

struct AnalyzeRequest {
  std::string file, kernel; ///< Without a kernel, each that a host can launch.
  bool on_one_card = false; ///< That of the profile's chip.
};

int analyze(const AnalyzeRequest& request, const Options& options);

struct ReproRequest {
  std::vector<std::string> cases; ///< Names or folders. With none, and not `all`, they are listed.
  bool all = false;
  bool json = false;
  std::vector<std::string> engine_options; ///< To be passed on to the runs.
};

int reproduce(const ReproRequest& request);

int devices(const Options& options);

} // namespace brooksim::cli
