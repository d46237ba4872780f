// `brooksim diff --engines`. The comparing is the library's, so that it serves every kind of host.

#include "base/files.h"
#include "cli/diff/apart.h"

namespace brooksim::cli {

using diff::Verdict;

int diff_engines(RunRequest request) {
  const ScratchFile file;
  if (request.options.diff.sides.empty())
    add_options(request, "--engines sim,gpu");
  add_options(request, "--diff-report " + quote_option(file.path()));
  const bool ended =
      run_apart(request, {.out = request.options.json ? STDERR_FILENO : STDOUT_FILENO});

  const std::string found = read_file(file.path());
  const auto verdict = found.empty() ? Verdict::CouldNotCompare : Verdict{found[0] - '0'};
  // A difference stands even if the program was stopped later.
  if (verdict == Verdict::Different || (verdict == Verdict::Same && ended)) {
    print_report(found.substr(1), request.options);
    return static_cast<int>(verdict);
  }
  if (ended && found.empty())
    throw Error("nothing was compared: the program launched no kernel");
  return static_cast<int>(Verdict::CouldNotCompare);
}

} // namespace brooksim::cli
