// `--trace` as its users meet it.

#include "base/files.h"
#include "tests/support/catch.h"
#include "tests/tools/run_program.h"

namespace brooksim {
namespace {

namespace fs = std::filesystem;
using Catch::Contains;
using nlohmann::json;

const fs::path traced = "tests/tools/trace/traces/program.br";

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

TEST_CASE("a trace can be narrowed to lines, variables and launches") {
  const auto lines_under = [](std::vector<std::string> options) {
    options.insert(options.end(), {"--trace", "calls@2", "--json"});
    std::vector<int> lines;
    for (const json& line : objects(run(traced, options)))
      lines.push_back(line.value("line", 0));
    return lines;
  };
  CHECK(lines_under({"--trace-lines", "3-4,14"}) == std::vector{3, 4, 14});
  CHECK(lines_under({"--trace-vars", "s,square"}) == std::vector{4, 12});
  CHECK(lines_under({"--trace-vars", "b", "--trace-lines", "11-14"}) == std::vector{13, 14, 11});
  CHECK(lines_under({"--trace-launches", "1"}) == lines_under({}));
  CHECK_THAT(run(traced, {"--trace", "calls@2", "--trace-launches", "2-9"}).err,
             Contains("not what the trace is narrowed to") && !Contains("trace of"));
  CHECK_THAT(run(traced, {"--trace", "calls@2", "--trace-lines", "9-2"}).err,
             Contains("is not of the form"));
  CHECK_THAT(run(traced, {"--trace-vars", "s"}).err, Contains("add --trace"));
}

TEST_CASE("a trace can show bits") {
  CHECK_THAT(run(traced, {"--trace", "calls@2", "--hex"}).err, Contains("s = 0x41200000\n")); // 10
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
