// `brooksim check`: everything that can be known without running.

#include "cli/commands.h"
#include "cli/load.h"
#include "interp/host/host.h"

namespace brooksim::cli {
namespace {

bool is_sound(const std::filesystem::path& path, const Options& options) {
  const Module module = load_module(path, options, /*lowers_all=*/true);
  if (!report_all(module.diagnostics))
    return false;
  // Host code that needs more than this file is the C++ compiler's to judge.
  const HostCode host = check_host({&module, 1});
  return host.needs != HostNeeds::Nothing || report_all(host.diagnostics);
}

} // namespace

int check(const Invocation& invocation) {
  bool all_sound = true;
  for (const std::filesystem::path& path : invocation.sources) {
    try {
      all_sound = is_sound(path, invocation.options) && all_sound;
    } catch (const Error& error) {
      report(error);
      all_sound = false;
    }
  }
  return all_sound ? 0 : 1;
}

} // namespace brooksim::cli
