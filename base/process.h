// Runs another program. Arguments go to it as they are: no shell ever sees them.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace brooksim {

struct Command {
  std::vector<std::string> arguments; ///< The program first; a bare name is looked up on PATH.
  std::map<std::string, std::string> environment; ///< Set on top of our own.
  std::filesystem::path folder;                   ///< Where it runs; empty for where we do.
  std::optional<std::string> input;               ///< Its stdin; ours if absent.
  bool capture_out = false;                       ///< Otherwise it writes to our stdout.
  bool capture_err = false;
};

struct Outcome {
  int status = 0; ///< As a shell gives it: 128 + `signal` if a signal ended the program.
  int signal = 0;
  std::string out, err; ///< What was captured.
};

/// Waits for the program, which is killed if we die first. Throws Error if it cannot be started.
/// Several threads may call this at once.
Outcome run_process(const Command& command);

} // namespace brooksim
