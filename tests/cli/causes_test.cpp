// The options that say why a result is what it is: `--json`, `--hex`, and the warnings and findings
// on IL.

#include "tests/support/project.h"

#include <nlohmann/json.hpp>

#include <sstream>

namespace brooksim {
namespace {

using Catch::Contains;

TEST_CASE_METHOD(Project, "under --json every line that brooksim writes on stderr is JSON") {
  const std::string reduces = R"(reduce void sum(float a<>, reduce float r<>) { r += a; }
    int main() { float a<22>; float r<1>; float h[22] = {0}; streamRead(a, h); sum(a, r); return 0; })";
  write("reduces.br", reduces);
  write("refused.br",
        "kernel void k(out float o<>) { o = missing; } /* \xE9 */ int main() { return 0; }");
  write("endless.br", "int main() { for (;;) {} }");
  write("broken.cpp", "int main() { return missing; }");
  write("crashes.cpp", "int main() { return *(volatile int*)0; }");
  using Words = std::vector<std::string>;
  for (Words words :
       {Words{"run", "refused.br"}, Words{"run", "absent.br"}, Words{"run", "--wrong"},
        Words{"run", "reduces.br", "--sdk", "1.2", "--sanitize", "--explain"},
        Words{"run", "reduces.br", "--sdk", "1.2", "--host", "native"},
        Words{"run", "reduces.br", "--trace", "other@0"},
        Words{"run", "endless.br", "--timeout", "0.1"}, Words{"run", "broken.cpp"},
        Words{"run", "crashes.cpp"}, Words{"call", "reduces.br", "sum"},
        Words{"analyze", "refused.br"}, Words{"diff", "refused.br", "--engines", "sim,interp"}}) {
    words.insert(words.begin(), "brooksim");
    words.emplace_back("--json");
    const Outcome outcome = run(words);
    CAPTURE(words, outcome.err);
    CHECK(!outcome.err.empty());
    std::istringstream lines(outcome.err);
    for (std::string line; std::getline(lines, line);)
      CHECK(nlohmann::json::parse(line).at("version") == 1);
  }
}

TEST_CASE_METHOD(Project, "call reads and prints bits") {
  write("k.br", R"(typedef struct { short tag; double weight; } Item;
    kernel void k(int a<>, char c, float f, out int b<>, out float g<>, out Item item<>) {
      b = a >> 4; g = f; item.tag = c; item.weight = -2.0;
    })");
  const auto call = [&](const std::string& a, const std::string& option) {
    return run({"brooksim", "call", "k.br", "k", a, "c=0xff", "f=0x10", option});
  };
  CHECK(call("a=0xefcdab89", "--hex").out == "b: int 1\n0xfefcdab8\ng: float 1\n0x41800000\n"
                                             "item: Item 1\n(0xffff, 0xc000000000000000)\n");
  CHECK_THAT(call("a=fill:0x80000000:1", "--json").out, Contains("[-134217728]"));
  CHECK_THAT(call("a=4023233417", "--hex").err, Contains("int cannot hold"));
  CHECK_THAT(call("a=0x100000000", "--hex").err, Contains("int cannot hold"));
  CHECK_THAT(run({"brooksim", "call", "k.br", "k", "a=16", "c=0", "f=0", "--hex", "--json"}).out,
             Contains(R"("values":["0x00000001"])"));
}

TEST_CASE_METHOD(Project, "a trace shows a line that assigns nothing") {
  write("k.br", "kernel void k(int a<>, out int hit<>) {\n  hit = 0;\n  hit == 1;\n}");
  CHECK_THAT(run({"brooksim", "call", "k.br", "k", "a=1", "--trace", "k@0"}).err,
             Contains("    3 | hit == 1;"));
}

const std::string pixel_shader = R"(il_ps_2_0
dcl_input_position_interp(linear_noperspective) v0.xy__
dcl_resource_id(0)_type(2d,unnorm)_fmtx(float)_fmty(float)_fmtz(float)_fmtw(float)
dcl_output_generic o0
sample_resource(0)_sampler(0) r0, v0.xy
)";

TEST_CASE_METHOD(Project, "the findings on arithmetic name lines of IL") {
  const auto err_of = [&](const std::string& lines, const std::string& input) {
    write("s.il", pixel_shader + lines + "end\n");
    return run({"brooksim", "call", "s.il", "main", "i0=" + input, "--sanitize"}).err;
  };
  CHECK_THAT(
      err_of("sqrt_vec r1, r0\nmov o0, r1_neg(xyzw)\n", "1,-4,1,1"),
      Contains("s.il:6:1: note: a NaN that reaches the host is first made here, by sqrt(-4)"));
  CHECK_THAT(err_of("div_zeroop(infinity) r1, r0, r0\nftoi o0, r1\n", "1,41,1,1"),
             Contains("s.il:6:1: note: 41 / 41 is 0.99999994"));
  CHECK_THAT(
      err_of("add r1, r0.x, r0.y\nsub r1, r1, r0.x\nsample_resource(0)_sampler(0) o0, r1.xy\n",
             "16777216,1,0,0"),
      Contains("s.il:6:1: note: an index goes through a float too large"));
  CHECK_THAT(err_of("mov o0, r0\n", "nan,inf,0,0"), Contains("clean"));
}

TEST_CASE_METHOD(Project, "check warns of IL that leaves an output unwritten") {
  const auto err_of = [&](const std::string& lines) {
    write("s.il", pixel_shader + lines + "end\n");
    return run({"brooksim", "check", "s.il"}).err;
  };
  CHECK_THAT(err_of(""), Contains("s.il:4:") && Contains("o0 is never written"));
  CHECK_THAT(err_of("if_logicalz r0.x\nmov o0, r0\nendif\n"),
             Contains("o0 is not written on every path") && Contains("s.il:6:1: note"));
  CHECK_THAT(err_of("whileloop\nbreak_logicalz r0.x\nmov o0, r0\nendloop\n"), Contains("o0 is"));
  CHECK_THAT(err_of("mov r1.____, r0\nmov o0, r0\n"),
             Contains("s.il:6:1: warning: this instruction has no effect"));
  CHECK(err_of("if_logicalz r0.x\ncall 1\nelse\nmov o0, r0\nendif\nendmain\nfunc 1\nmov o0.x, "
               "r0\nret\nendfunc\n")
            .empty());
}

TEST_CASE_METHOD(Project, "a run that CAL refuses is a finding") {
  write("main.c", R"(#include <cal.h>
    int main(void) {
      CALdevice device; CALcontext context; CALevent event; CALdomain domain = {0, 0, 1, 1};
      calInit(); calDeviceOpen(&device, 0); calCtxCreate(&context, device);
      calCtxRunProgram(&event, context, 0, &domain);
      return 0;
    })");
  const Outcome outcome = run({"brooksim", "run", "main.c", "--sanitize"});
  CHECK(outcome.status == 123);
  CHECK_THAT(outcome.err,
             Contains("calCtxRunProgram runs nothing") && Contains("[refused-launch]"));
}

} // namespace
} // namespace brooksim
