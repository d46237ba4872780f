// Runs a case's commands, each as a process of its own, and holds what they print against the
// manifest.
#pragma once

#include "base/process.h"
#include "cli/repro/manifest.h"

namespace brooksim::repro {

/// A line of the wanted output, beside the same line of the simulated one.
struct Line {
  std::string wanted, simulated;
  std::size_t cells = 0, matching = 0; ///< A cell is a number, a word or a sign.
  bool is_unexplained = false;

  bool fails() const { return matching < cells && !is_unexplained; }
};

struct Message {
  std::string wanted;
  std::optional<std::string> simulated; ///< The line of stderr that holds it.
};

struct RunResult {
  const Run& run;
  Outcome outcome;
  std::optional<std::size_t> failed_earlier; ///< `outcome` is then that step's, or the input's.
  std::vector<Line> lines;
  std::vector<Message> messages;

  std::size_t cells() const;
  std::size_t matching_cells() const;
  bool holds() const;
};

struct CaseResult {
  const Case& subject;
  std::vector<RunResult> runs, fixed, questions;

  bool is_reproduced() const;
};

/// The words of a step of `run`, with the options that keep its video memory in `vram_file`.
std::vector<std::string> words_of(const Step& step, const Run& run, const std::string& vram_file);

/// `engine_options` go to every step that runs kernels and leaves the engine open. Throws Error if
/// a step cannot be started.
CaseResult replay(const Case& subject, const std::vector<std::string>& engine_options);

} // namespace brooksim::repro
