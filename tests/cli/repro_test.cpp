// `brooksim repro`: the forum's cases reproduce, and a case that is wrong does not.

#include "tests/support/project.h"

#include <nlohmann/json.hpp>

namespace brooksim {
namespace {

TEST_CASE("the forum's cases are reproduced, and the stale cells need the earlier runs") {
  Project project;
  const Outcome outcome = project.run({"brooksim", "repro", "--all", "--json"});
  INFO(outcome.out << outcome.err);
  REQUIRE(outcome.status == 0);
  const auto report = nlohmann::json::parse(outcome.out);
  CHECK(report["format"] == "brooksim-repro");
  CHECK(report["reproduced"] == true);
  REQUIRE(report["cases"].size() == 5);
  for (const auto& each : report["cases"])
    CHECK_FALSE(each["fixed"].empty());

  const auto& transpose = report["cases"][4];
  REQUIRE(transpose["name"] == "scatter-transpose");
  std::vector<std::pair<int, int>> cells(4);
  for (std::size_t i = 0; i < cells.size(); ++i)
    cells[i] = {transpose["runs"][i]["matching_cells"], transpose["runs"][i]["cells"]};
  CHECK(cells == std::vector<std::pair<int, int>>{{25, 50}, {50, 50}, {64, 128}, {112, 128}});

  // The same case, in a user's folder, with one fitted address a row out.
  copy(find_installation().share / "forum/scatter-transpose", project.folder / "moved");
  std::string manifest = project.read("moved/case.toml");
  manifest.replace(manifest.find("[12288]"), 7, "[13312]");
  project.write("moved/case.toml", manifest);
  const Outcome moved = project.run({"brooksim", "repro", "moved"});
  CHECK(moved.status == 1);
  CHECK_THAT(moved.out, Catch::Contains("DIFFERENT") && Catch::Contains("moved: NOT reproduced"));
}

/// A user's case, whose program prints two lines, complains twice and exits with 3.
struct OwnCase : Project {
  OwnCase() {
    write("my case/a b.br", R"(#include <stdio.h>
      int main(void) { puts("1 2.5\n3 4"); fputs("first\nsecond\n", stderr); return 3; })");
  }

  Outcome with_manifest(const std::string& text) const {
    write("my case/case.toml", text);
    return run({"brooksim", "repro", "my case", "--engine", "interp"});
  }

  Outcome with(const std::string& keys) const {
    return with_manifest("version = 1\ntitle = 't'\nobservation = 'o'\n"
                         "[[run]]\ntitle = 'r'\ncommand = 'run \"a b.br\"'\n" +
                         keys);
  }
};

TEST_CASE_METHOD(OwnCase, "a case holds only if its output, messages and exit status all do") {
  const auto [keys, status] = GENERATE(table<std::string, int>({
      {R"(exit = 3 ; output = "1.0  2.500e+000\n\n3 4")", 0},
      {R"(exit = 3 ; output = "1 2.5\n3 5" ; unexplained_lines = [2])", 0},
      {R"(exit = 3 ; messages = ["first", "second"])", 0},
      {R"(exit = 3 ; output = "1 2.5\n3 5" ; unexplained_lines = [1])", 1},
      {R"(exit = 3 ; output = "1 3\n3 4")", 1},
      {R"(exit = 3 ; output = "1 2.5")", 1},
      {R"(exit = 3 ; output = "1 2.5\n3 4 5")", 1},
      {R"(exit = 3 ; output = "")", 1},
      {R"(exit = 3 ; messages = ["second", "first"])", 1},
      {R"(messages = ["first"])", 1},
      {R"(exit = 3 ; messages = ["first"] ; earlier = [{command = 'run "a b.br"'}])", 1},
      {R"(exit = 3 ; messages = ["first"] ; [[fixed]] ; title = "f" ; )"
       R"(command = "run gone.br" ; output = "")",
       1},
      {R"(exit = 3 ; messages = ["first"] ; [[question]] ; title = "q" ; answer = "a" ; )"
       R"(command = "run gone.br" ; output = "")",
       1},
      {R"(exit = 3 ; messages = ["first"] ; input_from = "show gone.br k")", 1},
  }));
  std::string lines = keys;
  std::ranges::replace(lines, ';', '\n');
  const Outcome outcome = with(lines);
  INFO(keys << '\n' << outcome.out << outcome.err);
  CHECK(outcome.status == status);
  CHECK_THAT(outcome.out,
             Catch::EndsWith(status == 0 ? "my case: reproduced\n" : "my case: NOT reproduced\n"));
}

TEST_CASE_METHOD(OwnCase, "a faulty manifest is refused at its place") {
  const auto [keys, message] = GENERATE(table<std::string, std::string>({
      {"outptu = '1'", "case.toml:7:1: error: unknown key 'outptu'"},
      {"output = 1", "case.toml:7:10: error: 'output' takes text in quotes"},
      {"output = '1", "case.toml:7:"},
      {"exit = 3", "case.toml:4:1: error: 'output' is missing, and so is 'messages'"},
      {"messages = 'first'", "'messages' takes a list"},
      {"messages = ['']", "which any run would match"},
      {"output = ''\nanswer = 'a'", "'answer' belongs in a [[question]]"},
      {"output = ''\ninput_from = 'run x.br'", "'input_from' must start with show"},
      {"output = '1'\nunexplained_lines = [1]", "leaves no line of 'output' to check"},
      {"output = '1'\nunexplained_lines = [2]", "names line 2"},
      {"output = ''\nearlier = [{command = 'repro .'}]",
       "must start with run, check, call or analyze"},
  }));
  const Outcome outcome = with(keys);
  CHECK(outcome.status == 2);
  CHECK_THAT(outcome.err, Catch::Contains(message));
}

TEST_CASE_METHOD(OwnCase, "a manifest may have a BOM and CRLF, but must have our version") {
  CHECK(with_manifest("\xEF\xBB\xBFversion = 1\r\ntitle = 't'\r\nobservation = 'o'\r\n[[run]]\r\n"
                      "title = 'r'\r\ncommand = 'run \"a b.br\"'\r\nexit = 3\r\n"
                      "output = '''\r\n1 2.5\r\n3 4\r\n'''")
            .status == 0);
  CHECK_THAT(with_manifest("version = 2\nnew = 1").err, Catch::Contains("with version = 1"));
  CHECK_THAT(with_manifest("version = 1\ntitle = 't'\nobservation = 'o'").err,
             Catch::Contains("'run' is missing"));
}

TEST_CASE_METHOD(Project, "repro lists the cases, also when a name is wrong") {
  const Outcome list = run({"brooksim", "repro"});
  CHECK(list.status == 0);
  CHECK_THAT(list.out, Catch::Contains("index-order            Row sums"));
  const Outcome wrong = run({"brooksim", "repro", "index"});
  CHECK(wrong.status == 2);
  CHECK_THAT(wrong.err, Catch::Contains("the cases are double2-and-globals, index-order"));
}

} // namespace
} // namespace brooksim
