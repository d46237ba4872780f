// Runs the ```console blocks of the README and the manual, and compares what they print with what
// is shown. In a block, `$ ` starts a command, and `...` stands for any text.

#include "tests/support/project.h"

#include <sstream>

namespace brooksim {
namespace {

namespace fs = std::filesystem;

struct Example {
  std::string command, shown;
};

std::vector<Example> examples_in(const std::string& page) {
  std::vector<Example> examples;
  std::istringstream lines(page);
  bool in_block = false;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("```"))
      in_block = line == "```console";
    else if (in_block && line.starts_with("$ "))
      examples.push_back({line.substr(2)});
    else if (in_block && examples.at(examples.size() - 1).command.ends_with('\\'))
      examples.back().command += "\n" + line;
    else if (in_block)
      examples.back().shown += line == "..." ? line : line + "\n";
  }
  return examples;
}

bool is_shown_as(std::string_view printed, std::string_view shown) {
  const std::size_t gap = shown.find("...");
  if (gap == std::string_view::npos)
    return printed == shown;
  if (!printed.starts_with(shown.substr(0, gap)))
    return false;
  for (std::size_t resume = gap; resume <= printed.size(); ++resume)
    if (is_shown_as(printed.substr(resume), shown.substr(gap + 3)))
      return true;
  return false;
}

/// A page cannot show the blanks at the end of a line, or empty lines at the end of the output.
std::string visible(const std::string& text) {
  std::string result;
  std::istringstream lines(text.substr(0, text.find_last_not_of(" \t\n") + 1));
  for (std::string line; std::getline(lines, line);)
    result += line.substr(0, line.find_last_not_of(" \t") + 1) + "\n";
  return result;
}

std::vector<fs::path> pages() {
  std::vector<fs::path> found{"README.md", "corpus/README.md"};
  for (const fs::path& page : fs::directory_iterator("docs"))
    if (page.extension() == ".md")
      found.push_back(page);
  return found;
}

TEST_CASE("an ellipsis stands for any text, and nothing else does") {
  CHECK(is_shown_as("a\nb\nc 12\n", "a\n...c ...\n"));
  CHECK_FALSE(is_shown_as("a\nb\nc 12\n", "a\n...d ...\n"));
  CHECK_FALSE(is_shown_as("a\nb\n", "a\n"));
  CHECK_FALSE(examples_in(read_file("README.md")).empty());
}

TEST_CASE("the commands in the manual print what it shows", "[manual]") {
  const fs::path page = GENERATE(from_range(pages()));
  Project project; // stands in for the checkout, which so stays clean
  for (const char* folder : {"corpus", "docs", "scripts", "tests"})
    fs::create_directory_symlink(fs::absolute(folder), project.folder / folder);
  const fs::path bin = find_installation().bin;
  fs::create_directory_symlink(bin.parent_path(), project.folder / "build");
  project.environment["PATH"] = bin.string() + ":" + std::getenv("PATH");
  project.environment["BROOKSIM_BUILD"] = bin.parent_path();

  int status = 0; // handed on, for `echo $?`
  for (const auto& [command, shown] : examples_in(read_file(page))) {
    const std::string script = "exec 2>&1; (exit " + std::to_string(status) + "); " + command;
    const Outcome outcome =
        run_process({{"sh", "-c", script}, project.environment, project.folder, "", true});
    status = outcome.status;
    INFO(page.string() << ": $ " << command << "\nprinted:\n"
                       << outcome.out << "shown:\n"
                       << shown);
    CHECK(is_shown_as(visible(outcome.out), shown));
  }
}

TEST_CASE("the links in the manual lead to files") {
  for (const fs::path& page : pages()) {
    const std::string text = read_file(page);
    for (std::size_t at = 0; (at = text.find("](", at)) != std::string::npos;) {
      at += 2;
      const std::string target = text.substr(at, text.find_first_of("#)", at) - at);
      INFO(page.string() << " links to " << target);
      CHECK((target.empty() || target.starts_with("http") || exists(page.parent_path() / target)));
    }
  }
}

} // namespace
} // namespace brooksim
