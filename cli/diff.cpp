// `brooksim diff`. The comparing is the library's, so that it serves every kind of host. The
// program runs in a process of its own, so that however it ends, the exit status here is a verdict.

#include "cli/commands.h"
#include "grammar/files.h"
#include "inspect/diff/recording.h"
#include "sdk/session.h"

#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

namespace brooksim::cli {
namespace {

using diff::Verdict;

/// An empty temporary file.
class ScratchFile {
public:
  ScratchFile() : path_(std::filesystem::temp_directory_path() / "brooksim-diff-XXXXXX") {
    descriptor_ = mkstemp(path_.data());
    if (descriptor_ < 0)
      throw Error(fmt::format("cannot create '{}': {}", path_, std::strerror(errno)));
  }
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;
  ~ScratchFile() {
    close(descriptor_);
    unlink(path_.c_str());
  }

  int descriptor() const { return descriptor_; }
  const std::string& path() const { return path_; }

private:
  std::string path_;
  int descriptor_;
};

void add_options(Invocation& invocation, const std::string& text) {
  apply_options(text, invocation.options);
  invocation.options_text += " " + text;
}

struct Descriptors {
  int in = STDIN_FILENO, out = STDOUT_FILENO, err = STDERR_FILENO;
};

/// Returns whether the program came to an end of its own, with whatever status.
bool run_apart(const Invocation& invocation, Descriptors descriptors) {
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(descriptors.in, STDIN_FILENO);
    dup2(descriptors.out, STDOUT_FILENO);
    dup2(descriptors.err, STDERR_FILENO);
    int status = exit_status::stopped;
    try {
      status = run(invocation);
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

/// The program owns stdout, unless that is wanted for JSON.
void print_report(std::string_view text, const Options& options) {
  std::fwrite(text.data(), 1, text.size(), options.json ? stdout : stderr);
}

/// The output of one more run, in silence. It reads the same input again if that is a file, and
/// otherwise none.
std::string output_again(const Invocation& invocation, off_t input_start) {
  const ScratchFile nothing, output, messages;
  const bool rewound = !isatty(STDIN_FILENO) && lseek(STDIN_FILENO, input_start, SEEK_SET) >= 0;
  run_apart(invocation, {rewound ? STDIN_FILENO : nothing.descriptor(), output.descriptor(),
                         messages.descriptor()});
  return read_file(output.path());
}

} // namespace

int diff_engines(Invocation invocation) {
  const ScratchFile file;
  if (invocation.options.diff.sides.empty())
    add_options(invocation, "--engines sim,gpu");
  add_options(invocation, "--diff-report " + quote_option(file.path()));
  const bool ended =
      run_apart(invocation, {.out = invocation.options.json ? STDERR_FILENO : STDOUT_FILENO});

  const std::string found = read_file(file.path());
  const auto verdict = found.empty() ? Verdict::CouldNotCompare : Verdict{found[0] - '0'};
  // A difference stands even if the program was stopped later.
  if (verdict == Verdict::Different || (verdict == Verdict::Same && ended)) {
    print_report(found.substr(1), invocation.options);
    return static_cast<int>(verdict);
  }
  if (ended && found.empty())
    throw Error("nothing was compared: the program launched no kernel");
  return static_cast<int>(Verdict::CouldNotCompare);
}

int diff_output(const Invocation& invocation, const std::filesystem::path& recording) {
  const Options& options = invocation.options;
  if (!options.diff.sides.empty() || !options.diff.image.empty())
    throw Error("--against compares printed text, and takes neither --engines nor --image",
                "choose what runs the program with --engine and --arith");
  const std::string recorded = diff::read_recording(recording);
  const off_t input_start = lseek(STDIN_FILENO, 0, SEEK_CUR);
  const ScratchFile file;
  if (!run_apart(invocation, {.out = file.descriptor()}))
    return static_cast<int>(Verdict::CouldNotCompare);

  const std::string output = read_file(file.path());
  std::vector<diff::Pair> pairs = diff::align(output, recorded, options.diff.tolerance);
  if (pairs.empty())
    throw Error(fmt::format("nothing was compared: the program printed nothing, and '{}' is empty",
                            recording.string()));
  const auto differs = [&] { return std::ranges::any_of(pairs, &diff::Pair::differs); };
  // With --vram the user has said what unwritten memory holds, and a second run would change it.
  if (differs() && options.runtime.vram_file.empty()) {
    Invocation scrambling = invocation;
    add_options(scrambling, "--diff-scramble");
    // The plain run comes last, so that any files that the program writes end as they should.
    const std::string scrambled = output_again(scrambling, input_start);
    diff::mark_undetermined(pairs, output, scrambled, output_again(invocation, input_start));
  }
  print_report(options.json ? to_json(pairs, recording) : to_text(pairs, recording), options);
  return static_cast<int>(differs() ? Verdict::Different : Verdict::Same);
}

} // namespace brooksim::cli
