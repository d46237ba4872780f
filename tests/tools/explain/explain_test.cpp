// `--explain`, as a user meets it.

#include "tests/support/project.h"

#include <nlohmann/json.hpp>

#include <sstream>

namespace brooksim {
namespace {

/// The events of `--explain --json` for a program with these kernels and this `main`.
std::vector<nlohmann::json> explained(const std::string& kernels, const std::string& body) {
  const Project project;
  project.write("p.br", kernels + "\nint main(void) {" + body + "return 0; }\n");
  const Outcome outcome =
      project.run({"brooksim", "run", "p.br", "--engine", "interp", "--explain", "--json"});
  INFO(outcome.err);
  REQUIRE(outcome.status == 0);
  std::vector<nlohmann::json> events;
  std::istringstream lines(outcome.err);
  for (std::string line; std::getline(lines, line);) {
    events.push_back(nlohmann::json::parse(line));
    CHECK(events.back().at("format") == "brooksim-explain");
    CHECK(events.back().at("version") == 1);
  }
  return events;
}

/// "cb0[0]=[2,1,1,1] cb0[1]=[...] "
std::string constants_of(const nlohmann::json& pass) {
  std::string text;
  for (const nlohmann::json& slot : pass.at("constants"))
    text += slot.at("slot").get<std::string>() + '=' + slot.at("values").dump() + ' ';
  return text;
}

// The order of the slots below is that of the descriptors which AMD's brcc writes for these
// kernels.

TEST_CASE("--explain gives a translated reduction's five slots") {
  const auto events = explained("reduce void r(int a<>, reduce int b<>) { b += a; }",
                                "int s<20014>; int total; r(s, total);");
  const nlohmann::json& passes = events.at(0).at("passes");
  REQUIRE(passes.size() == 2);
  CHECK(constants_of(passes[0]) == "cb0[0]=[2,1,1,1] cb0[1]=[20014,1,1,1] cb0[2]=[128,157,1,1] "
                                   "cb0[3]=[10007,1,1,1] cb0[4]=[64,157,1,1] ");
  CHECK(passes[1]["block"].dump() == "[10007]");
  CHECK(passes[1]["buffers"][1]["stream"].is_null());
}

TEST_CASE("--explain numbers constant arrays first, and a scatter's pitch last") {
  const auto events =
      explained("kernel void k(float c, int w[2], float a<>, out float t[][], int n) { t[0][w[n] + "
                "0] = a * c; }",
                "int w[2] = {7, 8}; float a<2, 70>; float t<3, 70>; k(0.5f, w, a, t, 1);");
  const nlohmann::json& pass = events.at(0).at("passes").at(0);
  CHECK(constants_of(pass) == "cb0[0]=[7] cb0[1]=[8] cb1[0]=[0.5] cb1[1]=[1] cb1[2]=[128] ");
  CHECK(pass["domain"].dump() == R"([{"height":3,"width":70,"x":0,"y":0}])");
  CHECK(pass["buffers"][0]["remarks"][0] == "never written");
  CHECK(pass["buffers"][1]["binding"] == "g[]");
}

TEST_CASE("--explain shows a pass for each eight outputs, and the rectangles of a folded domain") {
  const auto events = explained("typedef struct { int a, b, c, d, e, f, g, h, i; } Nine;\n"
                                "kernel void k(out Nine n<>) { n.a = 1; }",
                                "Nine s<10000>; k.domainOffset(uint4(60, 0, 0, 0)); "
                                "k.domainSize(uint4(140, 1, 1, 1)); k(s);");
  const nlohmann::json& passes = events.at(0).at("passes");
  REQUIRE(passes.size() == 2);
  CHECK(passes[0]["buffers"].size() == 8);
  CHECK(passes[1]["buffers"][0]["parameter"] == "n.i");
  CHECK(passes[1]["domain"].dump() == R"([{"height":1,"width":4,"x":60,"y":0},)"
                                      R"({"height":2,"width":64,"x":0,"y":1},)"
                                      R"({"height":1,"width":8,"x":0,"y":3}])");
}

TEST_CASE("--explain shows an error that only error() would give") {
  const auto events = explained("", "int cells[2]; int s<2>; streamWrite(s, cells);");
  REQUIRE(events.size() == 1);
  CHECK(events[0]["code"] == "BR_ERROR_WRITE");
  CHECK(events[0]["line"] == 2);
}

} // namespace
} // namespace brooksim
