// Runs a program that build_native made, and says where it was if it ends badly. The program gives
// addresses (see library/backtrace.h), and addr2line, which comes with the linker, gives lines.
#include "sdk/native.h"

#include "grammar/files.h"
#include "sdk/host_sources.h"
#include "sdk/installation.h"
#include "sdk/library/backtrace.h"
#include "sdk/memory_file.h"
#include "sdk/session.h"

#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <sstream>

#include <fcntl.h>

namespace brooksim {
namespace {

namespace fs = std::filesystem;

/// "PATH:LINE" for each frame, innermost first.
std::string lines_at(const std::string& executable, std::string_view addresses) {
  Command command{.arguments = {"addr2line", "--inlines", "--exe", executable},
                  .input = "",
                  .capture_out = true,
                  .capture_err = true};
  for (std::uintptr_t address = 0; addresses.size() >= sizeof address;
       addresses.remove_prefix(sizeof address)) {
    std::memcpy(&address, addresses.data(), sizeof address);
    *command.input += fmt::format("{:x}\n", address);
  }
  try {
    return command.input->empty() ? "" : run_process(command).out;
  } catch (const Error&) {
    return "";
  }
}

/// The innermost few that are the user's own. A recursion counts once.
std::vector<Location> own_frames(const std::string& lines, HostSources& sources) {
  constexpr std::size_t most = 5;
  const std::array<std::string, 4> foreign{
      "/usr/include/", "/usr/lib/", fs::weakly_canonical(find_installation().include / "brook"),
      fs::weakly_canonical(cache_folder())};
  std::vector<Location> frames;
  std::istringstream stream(lines);
  for (std::string line; frames.size() < most && std::getline(stream, line);) {
    const std::size_t colon = line.rfind(':');
    const long number = std::strtol(&line[colon + 1], nullptr, 10);
    if (number <= 0)
      continue;
    std::error_code ignored;
    const std::string path = fs::weakly_canonical(line.substr(0, colon), ignored);
    if (std::ranges::any_of(foreign,
                            [&](const std::string& folder) { return path.starts_with(folder); }))
      continue;
    const fs::path near = fs::path(path).lexically_proximate(fs::current_path());
    const Location frame = sources.locate(*near.begin() == ".." ? path : near.string(), number);
    if (std::ranges::find(frames, frame) == frames.end())
      frames.push_back(frame);
  }
  return frames;
}

Diagnostic death_by(int signal, bool has_place) {
  Diagnostic diagnostic{.message = fmt::format("the program was ended by signal {} ({}){}", signal,
                                               strsignal(signal), has_place ? " here" : "")};
  if (signal == SIGSEGV || signal == SIGBUS)
    diagnostic.hint = "to find the bad access, run it with CXXFLAGS=-fsanitize=address";
  return diagnostic;
}

} // namespace

Outcome run_native(Command command) {
  const MemoryFile backtrace;
  fcntl(backtrace.descriptor(), F_SETFD, 0); // The program inherits it.
  command.environment[library::backtrace_variable] = std::to_string(backtrace.descriptor());
  Outcome outcome = run_process(command);

  const bool has_crashed =
      outcome.signal != 0 && outcome.signal != SIGINT && outcome.signal != SIGPIPE;
  if (!has_crashed && outcome.status != exit_status::timed_out)
    return outcome;
  HostSources sources;
  const std::vector<Location> frames =
      own_frames(lines_at(command.arguments[0], backtrace.contents()), sources);
  if (!has_crashed && frames.empty())
    return outcome;

  Diagnostic diagnostic = has_crashed ? death_by(outcome.signal, !frames.empty())
                                      : Diagnostic{Severity::Note, {}, "its main thread was here"};
  for (const Location& frame : frames) {
    if (diagnostic.location.file)
      diagnostic.notes.push_back({frame, "called from here"});
    else
      diagnostic.location = frame;
  }
  report(diagnostic);
  return outcome;
}

} // namespace brooksim
