// `--sanitize` and `--trace` as their users meet them. The text of each finding is marked in the
// programs of corpus/sanitize; here are the rules that hold for all of them.

#include "grammar/files.h"
#include "interp/sanitize/problem.h"
#include "sdk/installation.h"
#include "sdk/process.h"

#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include <sstream>

namespace brooksim {
namespace {

namespace fs = std::filesystem;
using Catch::Contains;
using nlohmann::json;

Outcome run(const fs::path& program, std::vector<std::string> options) {
  options.insert(options.begin(),
                 {find_installation().bin / "brooksim", "run", program.filename()});
  return run_process({options, {}, program.parent_path(), "", true, true});
}

/// The objects on stderr, which may have warnings too.
std::vector<json> objects(const Outcome& outcome) {
  std::vector<json> result;
  std::istringstream lines(outcome.err);
  for (std::string line; std::getline(lines, line);)
    if (line.starts_with('{'))
      result.push_back(json::parse(line));
  return result;
}

json findings(const Outcome& outcome) {
  const std::vector<json> documents = objects(outcome);
  REQUIRE(documents.size() == 1);
  REQUIRE(documents[0]["format"] == "brooksim-sanitize");
  REQUIRE(documents[0]["version"] == 1);
  return documents[0]["findings"];
}

/// The program that is named after the kind.
fs::path example_of(std::string kind) {
  std::ranges::replace(kind, '-', '_');
  return "corpus/sanitize/findings/" + kind + ".br";
}

TEST_CASE("each kind of finding is complete, sets the exit status, and can be switched off") {
  const std::string kind(GENERATE(from_range(problem_names)));
  INFO(kind);
  std::vector<std::string> options{"--sanitize", "--json", "--sdk",
                                   kind == "amd-bug" ? "1.4" : "default"};
  const Outcome found = run(example_of(kind), options);
  const bool is_note = kind == "clamped-gather";
  CHECK(found.status == (is_note ? 0 : 123));
  CHECK(!findings(found).empty());
  for (const json& finding : findings(found)) {
    CHECK(finding["kind"] == kind);
    CHECK(finding["severity"] == (is_note ? "note" : "error"));
    CHECK(finding["kernel"].is_string());
    CHECK(finding["file"] == example_of(kind).filename().string());
    CHECK(finding["line"] > 0);
    CHECK(finding["instance"].size() == 3);
    CHECK(finding["count"] > 0);
    CHECK(!finding["hint"].get<std::string>().empty());
  }

  options.insert(options.end(), {"--no-sanitize", kind});
  const Outcome ignored = run(example_of(kind), options);
  CHECK(findings(ignored).empty());
  CHECK(ignored.status == 0);
}

TEST_CASE("switching kinds off leaves the others") {
  const Outcome outcome = run(example_of("scatter-range"),
                              {"--sanitize", "--no-sanitize", "scatter-collision,array-range"});
  CHECK(outcome.status == 123);
  CHECK_THAT(outcome.err, Contains("[scatter-range]"));
}

TEST_CASE("a correct program gets not even a note") {
  for (const auto& program : fs::directory_iterator("corpus/sanitize/correct")) {
    INFO(program.path());
    CHECK(run(program, {"--sanitize"}).err.empty());
  }
}

const fs::path traced = "tests/reference/traces/program.br";

TEST_CASE("a trace shows the lines that one instance runs") {
  const std::string target =
      GENERATE("calls@2", "loops@1,0", "grid@2,1", "grid@0,1", "total@0", "groups@200,0");
  const Outcome outcome = run(traced, {"--trace", target});
  CHECK(outcome.err == read_file(traced.parent_path() / (target + ".txt")));
  CHECK(outcome.status == 0);
  CHECK(run(traced, {"--trace", target, "--arith", "exact"}).err == outcome.err);
}

TEST_CASE("a trace as JSON has an object for each line") {
  const std::vector<json> lines = objects(run(traced, {"--trace", "total@1", "--json"}));
  REQUIRE(lines.size() == 3);
  CHECK(lines[1] == json::parse(R"({
    "format": "brooksim-trace", "version": 1, "kernel": "total", "instance": [1, 0, 0],
    "call": 4, "pass": 1, "file": "program.br", "line": 37,
    "events": [{"event": "assign", "name": "sum", "values": ["7"], "out_of_range": false}]})"));
}

TEST_CASE("a trace that finds nothing says why") {
  CHECK_THAT(run(traced, {"--trace", "grid@1,2"}).err,
             Contains("had no instance at (1, 2)") && Contains("3 wide and 2 high"));
  CHECK_THAT(run(traced, {"--trace", "square@0"}).err,
             Contains("no kernel 'square' was launched") && Contains("calls, grid, groups"));
  for (const char* target : {"grid", "@1", "grid@", "grid@1,", "grid@-1", "grid@1,2,3,4"}) {
    const Outcome outcome = run(traced, {"--trace", target});
    CHECK(outcome.status != 0);
    CHECK_THAT(outcome.err, Contains("is not of the form"));
  }
}

} // namespace
} // namespace brooksim
