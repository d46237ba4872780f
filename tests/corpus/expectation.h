// What a program of the corpus says about itself. corpus/README.md describes the directives.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace brooksim::test {

/// A diagnostic, as marked in a source or as printed.
struct Message {
  std::string file; ///< Without its folder.
  unsigned line = 0;
  std::string severity;
  std::string text;
};

struct Expectation {
  std::string command = "run";
  std::vector<std::string> options, sources, arguments;
  std::vector<std::string> engines{"sim", "interp", "gpu"};
  std::map<std::string, std::string> environment;
  std::string input;

  int status = 0;
  std::string out;
  std::vector<std::string> err; ///< Each occurs somewhere on stderr.
  std::vector<Message> messages;
};

/// Nothing for a file that is only a part of another program.
std::optional<Expectation> read_expectation(const std::filesystem::path& program);

/// Marked diagnostics that are missing from `err`, and errors and warnings there that are unmarked.
std::vector<std::string> mismatches(const Expectation& expected, const std::string& err);

} // namespace brooksim::test
