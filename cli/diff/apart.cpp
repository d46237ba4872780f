#include "cli/diff/apart.h"

#include "base/exit_status.h"
#include "base/files.h"
#include "cli/standard_streams.h"

#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <cstring>

namespace brooksim::cli {
namespace {

constexpr std::size_t largest_output = std::size_t{1} << 30;

bool is_standard(int descriptor) { return descriptor <= STDERR_FILENO; }

std::optional<std::string> captured(const RunRequest& request, Descriptors descriptors) {
  const ScratchFile output;
  descriptors.out = output.descriptor();
  return run_apart(request, descriptors) ? std::optional(read_file(output.path(), largest_output))
                                         : std::nullopt;
}

} // namespace

ScratchFile::ScratchFile()
    : path_(std::filesystem::temp_directory_path() / "brooksim-diff-XXXXXX"),
      descriptor_(mkstemp(path_.data())) {
  if (descriptor_ < 0)
    throw Error(fmt::format("cannot create '{}': {}", path_, std::strerror(errno)));
}

ScratchFile::~ScratchFile() {
  close(descriptor_);
  unlink(path_.c_str());
}

void add_options(RunRequest& request, const std::string& text) {
  apply_options(text, request.options);
  request.options_text += " " + text;
}

bool run_apart(const RunRequest& request, Descriptors descriptors) {
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(descriptors.in, STDIN_FILENO);
    dup2(descriptors.out, STDOUT_FILENO);
    dup2(descriptors.err, STDERR_FILENO);
    int status = exit_status::stopped;
    try {
      const int own_status = run(request);
      if (!is_standard(descriptors.out))
        require_written(stdout);
      status = own_status;
    } catch (const Error& error) {
      report(error);
    } catch (const std::exception& error) {
      report(Error(error.what()));
    }
    std::fflush(nullptr);
    std::_Exit(status);
  }
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) < 0)
    throw Error(fmt::format("cannot run the program: {}", std::strerror(errno)));
  if (WIFSIGNALED(status)) {
    if (descriptors.err == STDERR_FILENO)
      report(Error(fmt::format("the program was ended by signal {}", WTERMSIG(status))));
    return false;
  }
  // `run` passes on a native program's death by a signal as a shell does.
  const int code = WEXITSTATUS(status);
  return code != exit_status::stopped && code != exit_status::timed_out &&
         (code <= 128 || code >= 128 + SIGRTMIN);
}

std::optional<std::string> output_of(const RunRequest& request) { return captured(request, {}); }

std::optional<std::string> output_again(const RunRequest& request, off_t input_start) {
  const ScratchFile nothing, messages;
  const bool rewound = !isatty(STDIN_FILENO) && lseek(STDIN_FILENO, input_start, SEEK_SET) >= 0;
  return captured(
      request, {.in = rewound ? STDIN_FILENO : nothing.descriptor(), .err = messages.descriptor()});
}

void print_report(std::string_view text, const Options& options) {
  fmt::print(options.json ? stdout : stderr, "{}", text);
}

} // namespace brooksim::cli
