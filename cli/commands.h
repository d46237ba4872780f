// The commands of `brooksim`. main.cpp fills these structs from the command line; each function
// returns the exit status, or throws Error.
#pragma once

#include "sdk/options.h"

namespace brooksim::cli {

enum class Host { Auto, Interpreted, Native };

/// A program, and how to run it.
struct Invocation {
  std::vector<std::filesystem::path> sources;
  std::optional<std::string> kernel;  ///< To be launched by itself, in place of `main`.
  std::vector<std::string> arguments; ///< The program's own, after `--`; or the kernel's.
  Host host = Host::Auto;
  Options options;
  std::string options_text; ///< The same options, as a natively built program takes them.
};

int run(const Invocation& invocation);
int call(const Invocation& invocation);
int check(const Invocation& invocation);
int diff_engines(Invocation invocation);
int diff_output(const Invocation& invocation, const std::filesystem::path& recording);

struct ReproRequest {
  std::vector<std::string> cases; ///< Names or folders. With none, and not `all`, they are listed.
  bool all = false;
  bool json = false;
  std::vector<std::string> engine_options; ///< To be passed on to the runs.
};

int reproduce(const ReproRequest& request);

int devices(const Options& options);

} // namespace brooksim::cli
