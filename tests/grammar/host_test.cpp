// Who judges host code, the interpreter or the compiler, and how much of a file a command needs.
#include "tests/support/project.h"

#include <nlohmann/json.hpp>

namespace brooksim::test {

using Catch::Contains;

TEST_CASE_METHOD(Project, "check leaves to the compiler what the interpreter does not know") {
  write("valid.br", "#include <stdint.h>\nint small(void) { return INT8_C(1); }\n");
  const Outcome valid = run({"brooksim", "check", "valid.br"});
  CHECK(valid.status == 0);
  CHECK(valid.err.empty());

  write("typo.br", "int f(void) {\n  return M_TYPO;\n}\n");
  const Outcome typo = run({"brooksim", "check", "typo.br", "--json"});
  CHECK(typo.status == 1);
  const auto diagnostics = nlohmann::json::parse(typo.out).at("diagnostics");
  REQUIRE(diagnostics.size() == 1);
  CHECK(diagnostics[0]["message"] == "'M_TYPO' is not declared");
  CHECK(diagnostics[0]["line"] == 2);
}

TEST_CASE_METHOD(Project, "without a compiler, the interpreter's errors are shown") {
  environment["CXX"] = (root / "no compiler").filename();
  write("a.br", "int main(void) {\n  return missing;\n}\n");
  const Outcome outcome = run({"brooksim", "run", "a.br"});
  CHECK(outcome.status == 125);
  CHECK_THAT(outcome.err, Contains("a.br:2:10: error: 'missing' is not declared") &&
                              Contains("needs a C++ compiler"));
}

TEST_CASE_METHOD(Project, "a main in a comment is no main") {
  write("a.br", "/*\nint main() {}\n*/\ntemplate <class T> T same(T x) { return x; }\n");
  CHECK_THAT(run({"brooksim", "run", "a.br"}).err, Contains("there is no main function"));
}

TEST_CASE_METHOD(Project, "call needs only its kernel and those that it calls") {
  write("k.br", R"(
    kernel void unknown_name(out float r<>) { r = missing; }
    kernel void bad_syntax(out float r<>) { r = = 1.0f; }
    kernel void extra_brace(out float r<>) { r = 1.0f; } r = 2.0f; }
    kernel void lost_brace(out float r<>) { if (r > 0.0f) { r = 1.0f; }
    kernel void endless(out float r<>) { endless(r); }
    kernel float inner(float a) { return a + 1.0f; }
    kernel float outer(float a) { return 2.0f * inner(a); }
    kernel void good(float a<>, out float r<>) { float endless = a; r = outer(endless); }
    kernel float broken(float a) { return a + lost; }
    kernel void uses_broken(float a<>, out float r<>) { r = broken(a); })");
  const auto call = [&](const char* kernel) {
    return run({"brooksim", "call", "k.br", kernel, "a=1,2", "--engine", "interp"});
  };
  const Outcome good = call("good");
  CHECK(good.status == 0);
  CHECK(good.err.empty());
  CHECK_THAT(good.out, Contains("\n4 6\n"));

  const Outcome bad = call("uses_broken");
  CHECK(bad.status == 125);
  CHECK_THAT(bad.err, Contains("'lost'") && !Contains("'missing'"));
  CHECK_THAT(call("extra_brace").err, Contains("closes nothing"));
}

} // namespace brooksim::test
