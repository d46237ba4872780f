// Runs a program in a process of its own, so that however it ends, `diff` can give a verdict.
#pragma once

#include "cli/commands.h"

#include <unistd.h>

namespace brooksim::cli {

/// An empty temporary file.
class ScratchFile {
public:
  ScratchFile();
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;
  ~ScratchFile();

  int descriptor() const { return descriptor_; }
  const std::string& path() const { return path_; }

private:
  std::string path_;
  int descriptor_;
};

/// Applies options on top of the request's, for either kind of host.
void add_options(RunRequest& request, const std::string& text);

struct Descriptors {
  int in = STDIN_FILENO, out = STDOUT_FILENO, err = STDERR_FILENO;
};

/// Returns whether the program came to an end of its own, with whatever status.
bool run_apart(const RunRequest& request, Descriptors descriptors);

/// What the program prints, unless it is stopped.
std::optional<std::string> output_of(const RunRequest& request);

/// The same for one more run, in silence. It reads the same input again, from `input_start`, if
/// that is a file, and otherwise none.
std::optional<std::string> output_again(const RunRequest& request, off_t input_start);

/// The program owns stdout, unless that is wanted for JSON.
void print_report(std::string_view text, const Options& options);

} // namespace brooksim::cli
