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
      {"brcc", "-pp", "-p", "CAL", "-rcs", "-n", "l", "-w", "3", "-o", "gen\\y", "x.br"});
  CHECK(outcome.status == 0);
  CHECK_THAT(outcome.err, Contains("-s has no effect"));
  CHECK_THAT(project.read("gen/y.cpp"), !Contains("#line"));
  CHECK_THAT(project.read("gen/y_gpu.h"), Contains("-c -r"));
}

TEST_CASE("brcc takes the flags of Stanford's compiler") {
  const Project project;
  project.write("x.br", good);
  const Outcome outcome = project.run({"brcc", "-p", "ps30", "-pfp40", "-p", "cpumt", "-a", "x800",
                                       "-ffxc", "-w", "1024", "-tyANS", "-oy", "x.br"});
  CHECK(outcome.err.empty());
  CHECK(outcome.status == 0);
  CHECK_THAT(project.read("y_gpu.h"), Contains("--sdk default\""));
}

TEST_CASE("BROOKSIM_OPTIONS overrules the arguments of brcc, and the program remembers it") {
  Project project;
  project.write("x.br", good);
  project.environment["BROOKSIM_OPTIONS"] = "--sdk stanford --quirk zero-product --sanitize";
  CHECK(project.run({"brcc", "--sdk", "1.4", "x.br"}).status == 0);
  CHECK_THAT(project.read("x_gpu.h"), Contains("--sdk stanford --quirk zero-product\""));
  project.environment["BROOKSIM_OPTIONS"] = "--sdk 0.4";
  CHECK_THAT(project.run({"brcc", "x.br"}).err, Contains("in BROOKSIM_OPTIONS"));
}

TEST_CASE("the structs of an included header reach the generated one, if it can stand alone") {
  const Project project;
  project.write("guarded.h", "#pragma once\ntypedef struct { float2 at; int id; } Atom;\n");
  project.write("bare.h", "typedef struct { int a, b; } Bond;\nint count_bonds(void);\n");
  project.write("defines.h", "typedef struct { int a; } Counter;\nint counters = 1;\n");
  project.write("leans.h", "typedef struct { REAL x; } Value;\n");
  project.write("x.br",
                std::string("#define REAL float\n#include \"guarded.h\"\n#include \"bare.h\"\n"
                            "#include \"defines.h\"\n#include \"leans.h\"\n") +
                    good);
  project.write("main.cpp", R"(#include "x.h"
#include "bare.h"
int main() {
  unsigned size = 2;
  brook::Stream<Atom> atoms(1, &size);
  brook::Stream<Bond> bonds(1, &size);
  return atoms.error() + bonds.error();
})");
  const Outcome outcome = project.run_script("brcc x.br; build main.cpp x.cpp; ./a.out");
  INFO(outcome.err);
  CHECK(outcome.status == 0);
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
