// The `brcc` command, as a Makefile uses it.
#include "tests/support/project.h"

using namespace brooksim;
using Catch::Contains;
using Names = std::set<std::string>;

namespace {
constexpr const char* good = "kernel void k(float a<>, out float b<>) { b = a * 2; }\n";
}

TEST_CASE("brcc writes AMD's three files") {
  const Project project;
  project.write("x.br", good);
  CHECK(project.run({"brcc", "x.br"}).status == 0);
  CHECK(project.files() == Names{"x.br", "x.cpp", "x.h", "x_gpu.h"});
  CHECK_THAT(project.read("x.cpp"), Contains("#line 1 \"x.br\""));

  const Outcome outcome = project.run(
      {"brcc", "-pp", "-p", "CAL", "-rck", "-n", "l", "-w", "3", "-o", "gen\\y", "x.br"});
  CHECK(outcome.status == 0);
  CHECK_THAT(outcome.err, Contains("-k has no effect"));
  CHECK_THAT(project.read("gen/y.cpp"), !Contains("#line"));
  CHECK_THAT(project.read("gen/y_gpu.h"), Contains("-c -r"));
}

TEST_CASE("brcc leaves no stale output after an error") {
  const Project project;
  project.write("x.br", good);
  CHECK(project.run({"brcc", "--sdk", "1.4", "-a", "x.br"}).status == 0);
  const Outcome outcome = project.run({"brcc", "--sdk", "1.4", "x.br"});
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.err, Contains("x.br:1:"));
  CHECK(project.files() == Names{"x.br"});
}

TEST_CASE("brcc does not overwrite what a person wrote") {
  const Project project;
  project.write("x.br", good);
  project.write("x.cpp", "int main() {}\n");
  CHECK_THAT(project.run({"brcc", "x.br"}).err, Contains("'x.cpp' would be overwritten"));
  CHECK(project.read("x.cpp") == "int main() {}\n");
}

TEST_CASE("brcc names what is wrong with its arguments") {
  const auto [arguments, message] = GENERATE(table<std::vector<std::string>, std::string>({
      {{"brcc"}, "one .br file"},
      {{"brcc", "-q", "x.br"}, "no option -q"},
      {{"brcc", "x.br", "-o"}, "-o needs a value"},
      {{"brcc", "-p", "dx9", "x.br"}, "-p cannot be 'dx9'"},
      {{"brcc", "--sdk", "9", "x.br"}, "'9' is not one of"},
      {{"brcc", "missing.br"}, "cannot read 'missing.br'"},
  }));
  const Outcome outcome = Project().run(arguments);
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.err, Contains(message));
}
