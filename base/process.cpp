#include "base/process.h"

#include "base/diagnostic.h"
#include "base/memory_file.h"

#include <fmt/format.h>

#include <csignal>
#include <cstring>

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace brooksim {
namespace {

[[noreturn]] void fail(std::string_view action) {
  throw Error(fmt::format("cannot {}: {}", action, std::strerror(errno)));
}

std::vector<std::string> environment_of(const Command& command) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry; ++entry)
    if (!command.environment.contains(std::string(*entry, std::strcspn(*entry, "="))))
      entries.emplace_back(*entry);
  for (const auto& [name, value] : command.environment)
    entries.push_back(fmt::format("{}={}", name, value));
  return entries;
}

std::vector<char*> null_terminated(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words)
    pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

} // namespace

Outcome run_process(const Command& command) {
  std::vector<std::string> arguments = command.arguments;
  std::vector<std::string> environment = environment_of(command);
  const std::vector<char*> argv = null_terminated(arguments);
  const std::vector<char*> envp = null_terminated(environment);
  const MemoryFile input(command.input.value_or("")), out, err, start_error;

  std::fflush(nullptr);
  const pid_t child = fork();
  if (child < 0)
    fail("start a process");
  if (child == 0) { // Another thread may hold malloc's lock: only system calls from here on.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (command.input)
      dup2(input.descriptor(), STDIN_FILENO);
    if (command.capture_out)
      dup2(out.descriptor(), STDOUT_FILENO);
    if (command.capture_err)
      dup2(err.descriptor(), STDERR_FILENO);
    if (command.folder.empty() || chdir(command.folder.c_str()) == 0)
      execvpe(argv[0], argv.data(), envp.data());
    const char code = static_cast<char>(errno);
    _exit(write(start_error.descriptor(), &code, 1) == 1 ? 127 : 126);
  }

  int status = 0;
  while (waitpid(child, &status, 0) < 0)
    if (errno != EINTR)
      fail("wait for a process");
  if (const std::string code = start_error.contents(); !code.empty()) {
    errno = static_cast<unsigned char>(code[0]);
    fail(fmt::format("run '{}'", arguments[0]));
  }
  const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  return {signal ? 128 + signal : WEXITSTATUS(status), signal, out.contents(), err.contents()};
}

} // namespace brooksim
