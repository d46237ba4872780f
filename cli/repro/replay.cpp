#include "cli/repro/replay.h"

#include "base/diagnostic.h"
#include "base/temporary_folder.h"
#include "session/installation.h"
#include "tools/diff/printed.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>
#include <sstream>

namespace brooksim::repro {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

/// For a step that sets no `--timeout` of its own.
constexpr const char* default_timeout = "120";

bool uses_video_memory(const Run& run) {
  return !run.earlier.empty() || !run.step.fitted_addresses.empty();
}

Outcome execute(Words words, const fs::path& folder, const Words& engine_options,
                std::string input = "") {
  if (words.front() == "run" || words.front() == "call") {
    const bool needs_interp = std::ranges::any_of(words, [](const std::string& word) {
      return word == "--sanitize" || word.starts_with("--trace");
    });
    if (!needs_interp)
      words.insert(words.begin() + 1, engine_options.begin(), engine_options.end());
    words.insert(words.begin() + 1, {"--timeout", default_timeout});
  }
  words.insert(words.begin(), find_installation().bin / "brooksim");
  return run_process({.arguments = std::move(words),
                      .folder = folder,
                      .input = std::move(input),
                      .capture_out = true,
                      .capture_err = true});
}

struct NumberedLine {
  std::uint32_t number = 0;
  std::string text;
};

/// Leaves out blank lines, which forums add and drop.
std::vector<NumberedLine> split_lines(const std::string& text) {
  std::vector<NumberedLine> lines;
  std::istringstream stream(text);
  std::uint32_t number = 1;
  for (std::string line; std::getline(stream, line); ++number)
    if (!diff::tokenize(line).empty())
      lines.push_back({number, line.substr(0, line.find_last_not_of(" \t\r") + 1)});
  return lines;
}

/// Spacing does not count, and nor does the way that a C library spells a number.
Line compare_line(std::string wanted, std::string simulated) {
  Line line{std::move(wanted), std::move(simulated)};
  const std::vector<diff::Token> left = diff::tokenize(line.wanted);
  const std::vector<diff::Token> right = diff::tokenize(line.simulated);
  line.cells = std::max(left.size(), right.size());
  for (std::size_t i = 0; i < std::min(left.size(), right.size()); ++i)
    line.matching += likeness(left[i], right[i], {}) == diff::Likeness::Equal;
  return line;
}

std::vector<Line> compare_output(const Run& run, const std::string& out) {
  std::vector<NumberedLine> wanted = split_lines(*run.output), simulated = split_lines(out);
  wanted.resize(std::max(wanted.size(), simulated.size()));
  simulated.resize(wanted.size());
  std::vector<Line> lines;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    Line& line = lines.emplace_back(compare_line(wanted[i].text, simulated[i].text));
    line.is_unexplained = run.unexplained_lines.contains(wanted[i].number);
  }
  return lines;
}

std::vector<Message> find_messages(const Run& run, const std::string& err) {
  std::vector<Message> messages;
  std::size_t from = 0;
  for (const std::string& wanted : run.messages) {
    Message& message = messages.emplace_back(Message{wanted});
    const std::size_t at = err.find(wanted, from);
    if (at == std::string::npos)
      continue;
    from = at + wanted.size();
    const std::size_t start = err.find_first_not_of(' ', err.rfind('\n', at) + 1);
    message.simulated = err.substr(start, err.find('\n', from) - start);
  }
  return messages;
}

RunResult replay(const Run& run, const fs::path& folder, const Words& engine_options) {
  std::optional<TemporaryFolder> scratch;
  const std::string vram_file =
      uses_video_memory(run) ? (scratch.emplace().path() / "vram").string() : "";
  for (std::size_t i = 0; i < run.earlier.size(); ++i)
    if (Outcome outcome = execute(words_of(run.earlier[i], run, vram_file), folder, engine_options);
        outcome.status != 0)
      return {run, std::move(outcome), i};

  Outcome input = run.input ? execute(run.input->words, folder, {}) : Outcome{};
  if (input.status != 0)
    return {run, std::move(input), run.earlier.size()};

  RunResult result{run,
                   execute(words_of(run.step, run, vram_file), folder, engine_options, input.out)};
  if (run.output)
    result.lines = compare_output(run, result.outcome.out);
  result.messages = find_messages(run, run.step.words.front() == "analyze" ? result.outcome.out
                                                                           : result.outcome.err);
  return result;
}

std::size_t total(const std::vector<Line>& lines, std::size_t Line::* count) {
  std::size_t sum = 0;
  for (const Line& line : lines)
    sum += line.*count;
  return sum;
}

} // namespace

std::size_t RunResult::cells() const { return total(lines, &Line::cells); }

std::size_t RunResult::matching_cells() const { return total(lines, &Line::matching); }

bool RunResult::holds() const {
  return !failed_earlier && outcome.status == run.exit &&
         std::ranges::none_of(lines, &Line::fails) &&
         std::ranges::all_of(messages, [](const Message& it) { return it.simulated.has_value(); });
}

bool CaseResult::is_reproduced() const {
  return std::ranges::all_of(runs, &RunResult::holds) &&
         std::ranges::all_of(fixed, &RunResult::holds) &&
         std::ranges::all_of(questions, &RunResult::holds);
}

Words words_of(const Step& step, const Run& run, const std::string& vram_file) {
  Words options;
  if (uses_video_memory(run))
    options = {"--vram", vram_file};
  if (!step.fitted_addresses.empty())
    options.insert(options.end(),
                   {"--vram-place", fmt::format("{}", fmt::join(step.fitted_addresses, ","))});
  Words words = step.words;
  words.insert(std::ranges::find(words, "--"), options.begin(), options.end());
  return words;
}

CaseResult replay(const Case& subject, const Words& engine_options) {
  CaseResult result{subject};
  for (const Run& run : subject.runs)
    result.runs.push_back(replay(run, subject.folder, engine_options));
  for (const Run& run : subject.fixed)
    result.fixed.push_back(replay(run, subject.folder, engine_options));
  for (const Run& run : subject.questions)
    result.questions.push_back(replay(run, subject.folder, engine_options));
  return result;
}

} // namespace brooksim::repro
