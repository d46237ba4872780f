#include "tests/brcc/compiler.h"

#include "base/diagnostic.h"
#include "base/files.h"
#include "base/process.h"
#include "base/temporary_folder.h"

#include <fmt/format.h>

namespace brooksim::amd {
namespace {

// The exit statuses of timeout(1).
constexpr int timed_out = 124, cannot_start = 126, not_found = 127, first_signal = 128;

std::vector<std::string> read_passes(const std::filesystem::path& folder, const std::string& kernel,
                                     std::string_view technique) {
  std::vector<std::string> passes;
  for (std::string pass;; pass = fmt::format("_pass{}", passes.size())) {
    const auto file = folder / fmt::format("out_{}{}{}.il", kernel, pass, technique);
    if (!exists(file) || is_empty(file))
      return passes;
    passes.push_back(read_file(file));
  }
}

} // namespace

Compilation run_brcc(const std::filesystem::path& brcc, const std::string& source,
                     const std::string& kernel) {
  using enum Compilation::Ending;
  const TemporaryFolder folder;
  write_file_atomically(folder.path() / "in.br", source);
  const Outcome outcome = run_process({.arguments = {"timeout", "20", absolute(brcc), "-a", "-k",
                                                     "-p", "cal", "-o", "out", "in.br"},
                                       .folder = folder.path(),
                                       .input = "",
                                       .capture_out = true,
                                       .capture_err = true});
  if (outcome.status == cannot_start || outcome.status == not_found)
    throw Error(fmt::format("cannot run {}: {}", brcc.string(), outcome.err));

  const std::string printed = outcome.out + outcome.err;
  Compilation result{Accepted, printed.substr(std::min(printed.find("ERROR"), printed.size())),
                     read_passes(folder.path(), kernel, ""),
                     read_passes(folder.path(), kernel, "_addr")};
  if (outcome.status == timed_out)
    result.ending = Hung;
  else if (outcome.status > first_signal && outcome.status < first_signal + 32)
    result.ending = Crashed;
  else if (outcome.status != 0 || result.plain.empty() || result.translated.empty())
    result.ending = Refused;
  return result;
}

} // namespace brooksim::amd
