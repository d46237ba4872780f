// `--sanitize` as its users meet it. The text of each finding is marked in the programs of
// corpus/sanitize; here are the rules that hold for all of them.

#include "tests/support/catch.h"
#include "tests/tools/run_program.h"
#include "tools/sanitize/problem.h"

namespace brooksim {
namespace {

namespace fs = std::filesystem;
using Catch::Contains;
using nlohmann::json;

json findings(const Outcome& outcome) {
  std::vector<json> documents = objects(outcome);
  std::erase_if(documents, [](const json& it) { return it["format"] == "brooksim-diagnostic"; });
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
  const bool is_note =
      std::set<std::string>{"clamped-gather", "dialect",       "nan-origin",    "fragile-quotient",
                            "float-index",    "resized-input", "aliased-gather"}
          .contains(kind);
  CHECK(found.status == (is_note ? 0 : 123));
  CHECK(!findings(found).empty());
  for (const json& finding : findings(found)) {
    CHECK(finding["kind"] == kind);
    CHECK(finding["severity"] == (is_note ? "note" : "error"));
    const bool has_no_kernel = kind == "dialect" && finding["kernel"].is_null(); // An operator's.
    CHECK((has_no_kernel || finding["kernel"].is_string()));
    CHECK(finding["file"] == example_of(kind).filename().string());
    CHECK(finding["line"] > 0);
    const bool is_about_a_call =
        has_no_kernel || kind == "refused-launch" || kind == "resized-input";
    CHECK(finding["instance"].size() == (is_about_a_call ? 0 : 3));
    CHECK(finding["count"] > 0);
    CHECK(!finding["hint"].get<std::string>().empty());
  }

  options.insert(options.end(), {"--fail-on", kind});
  CHECK(run(example_of(kind), options).status == 123);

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

TEST_CASE("--fail-on sanitizes, and leaves other notes alone") {
  CHECK(run(example_of("nan-origin"), {"--fail-on", "float-index,nan-origin"}).status == 123);
  CHECK(run(example_of("nan-origin"), {"--fail-on", "float-index"}).status == 0);
  CHECK(run(example_of("empty-domain"), {"--fail-on", "refused-launch"}).status == 123);
}

TEST_CASE("of the reads that clamp, each that is used is named") {
  const json found = findings(run(example_of("clamps-that-meet"), {"--sanitize", "--json"}));
  std::vector<int> lines;
  for (const json& finding : found)
    lines.push_back(finding["line"]);
  CHECK(lines == std::vector{10, 11, 12});
}

TEST_CASE("a correct program gets not even a note") {
  for (const auto& program : fs::directory_iterator("corpus/sanitize/correct")) {
    INFO(program.path());
    CHECK(run(program, {"--sanitize"}).err ==
          "brooksim: the run is clean: --sanitize found nothing\n");
  }
}

} // namespace
} // namespace brooksim
