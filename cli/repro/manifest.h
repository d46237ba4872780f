// A case: a folder with small programs and a `case.toml`, which says how to run them and what must
// come out. docs/forum.md describes the format.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace brooksim::repro {

inline constexpr std::string_view manifest_name = "case.toml";

/// One use of the `brooksim` command, in the case's folder.
struct Step {
  std::vector<std::string> words;              ///< After "brooksim", with the case's profile.
  std::vector<std::uint64_t> fitted_addresses; ///< Of its first buffers in video memory.
};

/// A step, and what it must give.
struct Run {
  std::string title;
  std::string answer;        ///< If the title is a question.
  std::optional<Step> input; ///< What it prints is the step's stdin.
  std::vector<Step> earlier; ///< These run first, and leave their data in video memory.
  Step step;

  bool is_reported = false; ///< What follows is from the report, and was not worked out.
  int exit = 0;
  std::optional<std::string> output;
  std::set<std::uint32_t> unexplained_lines; ///< Of `output`, from 1. They need not match.
  std::vector<std::string> messages;         ///< Parts of stderr, or of what `analyze` prints.
};

struct Case {
  std::string name;
  std::filesystem::path folder;
  std::string title, source, profile;
  std::string observation, cause, inferred, fix;
  std::vector<Run> runs;
  std::vector<Run> fixed;     ///< The runs of the fixed version.
  std::vector<Run> questions; ///< What else was asked, each with a run that shows the answer.
};

/// Throws Error, at its place in the manifest, for whatever is missing, misspelt or out of place.
Case read_case(const std::filesystem::path& folder);

/// The folders in `shelf` that hold a manifest, in order of name.
std::vector<std::filesystem::path> find_cases(const std::filesystem::path& shelf);

} // namespace brooksim::repro
