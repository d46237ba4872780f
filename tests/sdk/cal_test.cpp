// CAL programs under the tools. corpus/cal tests the API itself.

#include "tests/support/project.h"

#include <fmt/format.h>

namespace brooksim {
namespace {

using Catch::Contains;

struct CalProject : Project {
  /// Its program draws 41 / 41 into as many of four floats as it is told to, and prints the last.
  CalProject() {
    write("session.h", read_file("corpus/cal/session.h"));
    write("main.c", R"(#include "session.h"
      static const char il[] =
          "il_ps_2_0\n"
          "dcl_input_position_interp(linear_noperspective) vWinCoord0.xy__\n"
          "dcl_cb cb0[1]\n"
          "dcl_output_generic o0\n"
          "div_zeroop(infinity) r0, cb0[0].x, cb0[0].x\n"
          "whileloop\n"
          "break_logicalz cb0[0].y\n"
          "endloop\n"
          "mov o0, r0\n"
          "end\n";
      int main(int argc, char** argv) {
        start();
        CALmodule module = load(il);
        CALresource constants = local(1, 1, CAL_FORMAT_FLOAT_4), out = local(4, 1, CAL_FORMAT_FLOAT_1);
        float values[4] = {41, argc > 2}, last;
        put(constants, 0, values, sizeof values);
        bind(module, "cb0", constants);
        bind(module, "o0", out);
        run(module, 0, 0, atoi(argv[1]), 1);
        get(out, 12, &last, sizeof last);
        printf("%.8f\n", last);
        return 0;
      })");
  }

  Outcome draw(std::vector<std::string> words, const std::string& command = "run") const {
    words.insert(words.begin(), {"brooksim", command, "main.c"});
    return run(words);
  }
};

TEST_CASE_METHOD(CalProject, "CAL's listing and function info are those of show and analyze") {
  // Eight fetched vectors are alive at once. The last takes the position's register.
  std::string il =
      "il_ps_2_0\ndcl_input_position_interp(linear_noperspective) v0.xy__\n"
      "dcl_resource_id(0)_type(2d,unnorm)_fmtx(float)_fmty(float)_fmtz(float)_fmtw(float)\n";
  for (const char digit : std::string_view("01234567"))
    il += fmt::format(
        "dcl_output_generic o{0}\nsample_resource(0)_sampler(0)_aoffimmi({0}.0,0.0,0.0) o{0}, v0\n",
        digit);
  write("s.il", il + "end\n");
  write("main.c", R"(#include "session.h"
      static void print(const char* line) { fputs(line, stdout); }
      int main(void) {
        static char il[4096];
        CALfuncInfo info;
        fread(il, 1, sizeof il, fopen("s.il", "r"));
        start();
        calclDisassembleImage(compile(il, CAL_TARGET_770), print);
        CALmodule module = load(il);
        MUST(calModuleGetFuncInfo(&info, context, module, entry(module)));
        printf("%u %u\n", info.numGPRsUsed, info.numWavefrontPerSIMD);
        return 0;
      })");
  CHECK(draw({}).out == run({"brooksim", "show", "s.il", "--as", "isa"}).out + "8 24\n");
  CHECK_THAT(run({"brooksim", "analyze", "s.il", "--json"}).out,
             Contains(R"("registers":8,"wavefronts":24)"));
}

TEST_CASE_METHOD(CalProject, "a CAL program has every tool, and reports give lines of IL") {
  CHECK(draw({"--sanitize", "--", "4"}).status == 0);
  const Outcome unwritten = draw({"--sanitize", "--", "3"});
  CHECK(unwritten.status == 123);
  CHECK_THAT(unwritten.err,
             Contains("unwritten elements reach the host") && Contains("resource '#2'"));

  CHECK_THAT(draw({"--trace", "main@2", "--", "4"}).err,
             Contains("div_zeroop(infinity) r0") && Contains("0.99999994"));
  CHECK_THAT(draw({"--explain", "--", "3"}).err,
             Contains("domain 3x1 at (0,0)") &&
                 Contains("o0 = resource '#2' (float, 4x1), buffer 4x1, pitch 64") &&
                 Contains("as floats (41,0,0,0)"));

  CHECK_THAT(draw({"--profile", "--", "3"}).err, Contains("shader1.il:5: div_zeroop"));

  const Outcome endless = draw({"--timeout", "1", "--engine", "interp", "--", "4", "forever"});
  CHECK(endless.status == 124);
  CHECK_THAT(endless.err, Contains("shader1.il:6") && Contains("round this loop"));

  CHECK(draw({"--engines", "sim,interp", "--", "4"}, "diff").status == 0);
  CHECK(draw({"--engines", "sim,interp:exact", "--", "4"}, "diff").status == 1);

  draw({"--dump", "dump", "--", "4"});
  CHECK(files().contains("dump/0001-main-o0.npy"));

  CHECK(draw({"--vram", "card", "--", "3"}).out == "0.00000000\n");
  draw({"--vram", "card", "--", "4"});
  CHECK(draw({"--vram", "card", "--", "3"}).out == "0.99999994\n");
}

TEST_CASE_METHOD(Project, "CAL's runtime can be opened alone, by either of its names") {
  write("main.c", R"(#include <dlfcn.h>
    #include <stdio.h>
    int main(int argc, char** argv) {
      void* library = dlopen(argv[1], RTLD_NOW);
      int (*init)(void) = dlsym(library, "calInit");
      int (*get_count)(unsigned*) = dlsym(library, "calDeviceGetCount");
      unsigned count = 0;
      init();
      get_count(&count);
      printf("%u %d\n", count, dlsym(library, "calResCreate2D") != NULL);
      return dlclose(library);
    })");
  const std::string name = GENERATE("libaticalrt.so", "libamdcalrt.so");
  const Outcome outcome = run({"brooksim", "run", "main.c", "--cards", "3", "--", name});
  CHECK(outcome.out == "3 0\n");
  CHECK(outcome.status == 0);
}

} // namespace
} // namespace brooksim
