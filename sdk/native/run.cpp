// Runs a program that build_native made, and says where it was if it ends badly. The program gives
// addresses (see process/backtrace.h), and its debugging information gives lines.
#include "sdk/native/native.h"

#include "base/files.h"
#include "base/memory_file.h"
#include "sdk/host_sources.h"
#include "sdk/native/debug_lines.h"
#include "sdk/process/backtrace.h"
#include "session/installation.h"
#include "session/session.h"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <cstring>

#include <fcntl.h>

namespace brooksim {
namespace {

namespace fs = std::filesystem;

std::vector<std::uintptr_t> addresses_in(const MemoryFile& backtrace) {
  const std::string bytes = backtrace.contents();
  std::vector<std::uintptr_t> addresses(bytes.size() / sizeof(std::uintptr_t));
  std::copy_n(bytes.data(), std::span(addresses).size_bytes(),
              reinterpret_cast<char*>(addresses.data()));
  return addresses;
}

/// The innermost few that are the user's own. A recursion counts once.
std::vector<Location> own_frames(std::span<const DebugLine> lines, HostSources& sources) {
  constexpr std::size_t most = 5;
  const std::array<std::string, 4> foreign{
      "/usr/include/", "/usr/lib/", fs::weakly_canonical(find_installation().include / "brook"),
      fs::weakly_canonical(cache_folder())};
  std::vector<Location> frames;
  for (const auto& [file, number] : lines) {
    if (number == 0 || frames.size() == most)
      continue;
    std::error_code ignored;
    const std::string path = fs::weakly_canonical(file, ignored);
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
  command.environment[backtrace_variable] = std::to_string(backtrace.descriptor());
  Outcome outcome = run_process(command);

  const bool has_crashed =
      outcome.signal != 0 && outcome.signal != SIGINT && outcome.signal != SIGPIPE;
  if (!has_crashed && outcome.status != exit_status::timed_out)
    return outcome;
  HostSources sources;
  const std::vector<Location> frames =
      own_frames(debug_lines(command.arguments[0], addresses_in(backtrace)), sources);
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
