#include "cli/repro/report.h"

#include "cli/load.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

namespace brooksim::repro {
namespace {

/// Stands for the temporary file in the commands that are shown.
constexpr const char* shown_vram_file = "card.vram";

std::string indented(const std::string& text, std::size_t depth) {
  std::string result;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);)
    result += line.empty() ? "\n" : std::string(depth, ' ') + line + '\n';
  return result;
}

std::string section(std::string_view heading, const std::string& text) {
  return text.empty() ? "" : fmt::format("\n{}\n{}", heading, indented(text, 2));
}

std::string_view verdict(const CaseResult& result) {
  return result.is_reproduced() ? "reproduced" : "NOT reproduced";
}

std::string_view label_of(const Run& run) { return run.is_reported ? "reported" : "expected"; }

std::string command_text(const std::vector<std::string>& words) {
  std::string text = "brooksim";
  for (const std::string& word : words)
    text += ' ' + cli::shell_word(word);
  return text;
}

std::string command_line(const Step& step, const Run& run, const std::optional<Step>& input = {}) {
  const std::string line = "$ " + (input ? command_text(input->words) + " | " : "") +
                           command_text(words_of(step, run, shown_vram_file));
  return line + (step.fitted_addresses.empty() ? "\n" : "  # fitted addresses\n");
}

std::string side_by_side(const RunResult& result) {
  const auto without_tabs = [](std::string text) {
    std::ranges::replace(text, '\t', ' ');
    return text;
  };
  std::size_t width = std::string_view("simulated").size();
  for (const Line& line : result.lines)
    width = std::max({width, line.wanted.size(), line.simulated.size()});

  std::string text = fmt::format("{:<{}} | simulated\n", label_of(result.run), width);
  for (const Line& line : result.lines) {
    text += fmt::format("{:<{}} | ", without_tabs(line.wanted), width);
    text += line.matching == line.cells
                ? without_tabs(line.simulated)
                : fmt::format("{:<{}}  {}", without_tabs(line.simulated), width,
                              line.is_unexplained ? "not explained" : "DIFFERENT");
    text += '\n';
  }
  return text + fmt::format("{} of {} cells match\n", result.matching_cells(), result.cells());
}

std::string comparison(const RunResult& result) {
  const Run& run = result.run;
  if (result.failed_earlier)
    return fmt::format("earlier step {} FAILED, with exit status {}\n", *result.failed_earlier + 1,
                       result.outcome.status);
  std::string text = result.lines.empty() ? "" : side_by_side(result);
  for (const Message& message : result.messages)
    text += message.simulated == message.wanted
                ? fmt::format("{} and simulated: {}\n", label_of(run), message.wanted)
                : fmt::format("{}:  {}\nsimulated: {}\n", label_of(run), message.wanted,
                              message.simulated.value_or("NOT FOUND"));
  if (result.outcome.status != run.exit)
    text += fmt::format("exit status {}, and NOT {}\n", result.outcome.status, run.exit);
  else if (run.exit != 0 || text.empty())
    text += fmt::format("exit status {}\n", run.exit);
  return text;
}

std::string to_text(const RunResult& result) {
  std::string text;
  for (const Step& step : result.run.earlier)
    text += command_line(step, result.run);
  text += command_line(result.run.step, result.run, result.run.input) + comparison(result);
  if (!result.holds() && !result.outcome.err.empty())
    text += "stderr was:\n" + indented(result.outcome.err, 2);
  return text;
}

} // namespace

std::string to_text(const CaseResult& result) {
  const Case& subject = result.subject;
  std::string text = fmt::format("{}: {}\n", subject.name, subject.title);
  if (!subject.source.empty())
    text += fmt::format("Source: {}\n", subject.source);
  text += section("Observed", subject.observation);
  for (const RunResult& run : result.runs)
    text += section("Run: " + run.run.title, to_text(run));
  text += section("Cause", subject.cause) + section("Inferred or fitted", subject.inferred) +
          section("Fix", subject.fix);
  for (const RunResult& run : result.fixed)
    text += section("Fixed: " + run.run.title, to_text(run));
  for (const RunResult& run : result.questions)
    text += section("Question: " + run.run.title, indented(run.run.answer, 0) + to_text(run));
  return text + fmt::format("\nThe programs are in {}\n{}: {}\n", subject.folder.string(),
                            subject.name, verdict(result));
}

std::string summary_text(std::span<const CaseResult> results) {
  std::string text;
  for (const CaseResult& result : results)
    text += fmt::format("{:<22} {}\n", result.subject.name, verdict(result));
  return text + fmt::format("{} of {} cases reproduced\n",
                            std::ranges::count_if(results, &CaseResult::is_reproduced),
                            results.size());
}

std::string list_text(std::span<const Case> cases) {
  std::string text;
  for (const Case& subject : cases)
    text += fmt::format("{:<22} {}\n", subject.name, subject.title);
  return text + "\nReplay one with `brooksim repro CASE`, or all with `brooksim repro --all`.\n";
}

} // namespace brooksim::repro
