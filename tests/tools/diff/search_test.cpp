// `diff --against --search`, and the cause that `diff` names under varied arithmetic.

#include "sim/lower/quirk.h"
#include "tests/support/project.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <sstream>

namespace brooksim {
namespace {

using Catch::Contains;

struct Searcher : Project {
  /// For options under which `program.br` prints the recording.
  Outcome search(const std::string& recording, const std::vector<std::string>& options = {}) const {
    write("card.txt", recording);
    std::vector<std::string> words{"brooksim",  "diff",     "program.br",
                                   "--against", "card.txt", "--search"};
    words.insert(words.end(), options.begin(), options.end());
    return run(words);
  }
};

/// The corpus has programs that print a line for each of several quirks. This is one of them, with
/// all but one line left out.
std::string only_line(const std::string& program, int line) {
  return fmt::format(R"(#include <stdio.h>
    #include <string.h>
    static char piece[256];
    static int lines_ended;
    static void pass_on(void) {{
      if (lines_ended == {}) fputs(piece, stdout);
      lines_ended += strchr(piece, '\n') != 0;
    }}
    #define printf(...) (sprintf(piece, __VA_ARGS__), pass_on())
    #include "{}.br")",
                     line, std::filesystem::absolute(program).string());
}

TEST_CASE_METHOD(Searcher,
                 "from one quirk's output under its SDK, the search names it and no other") {
  std::set<std::string> named;
  for (const auto& [program, ending] :
       std::map<std::string, std::string>{{"quirks/early", "_sdk_1_2"},
                                          {"quirks/compiler", "_sdk_1_4"},
                                          {"quirks/back_end", "_sdk_1_4"},
                                          {"runtime/quirks", "_1_4"},
                                          {"reductions/element_types", "_1_4"},
                                          {"reductions/structs", "_1_4"}}) {
    const std::string path = "corpus/language/" + program;
    std::istringstream right(read_file(path + ".out")), wrong(read_file(path + ending + ".out"));
    int number = 0;
    for (std::string usual, recorded; std::getline(right, usual) && std::getline(wrong, recorded);
         ++number) {
      if (usual == recorded)
        continue;
      std::string label = recorded.substr(0, recorded.find(':'));
      std::ranges::replace(label, '_', '-');
      const std::string quirk = label == "struct"           ? "reduction-first-field"
                                : label == "constant first" ? "reduction-constant-order"
                                                            : label;
      write("program.br", only_line(path, number));
      const Outcome outcome = search(recorded + '\n', {"--json", "--engine", "interp"});
      CAPTURE(quirk, outcome.err);
      REQUIRE(outcome.status == 0);
      const nlohmann::json found = nlohmann::json::parse(outcome.out)["search"];
      CHECK(found["options"] == std::vector<std::string>{"--quirk", quirk});
      REQUIRE(found["quirks"].size() == 1);
      named.insert(found["quirks"][0]["name"]);
    }
  }
  CHECK(named.size() == all_quirks().size());
}

/// It prints its expression, of the floats `a` and `b`, for four values of `a`.
std::string printing(const std::string& expression) {
  return fmt::format(R"(#include <stdio.h>
    kernel void k(float a<>, float b, out float4 o<>) {{
      float2 v = float2(a, b);
      o = {};
    }}
    int main() {{
      float a<1>, given = 41.0f;
      float4 o<1>, host;
      streamRead(a, &given);
      k(a, 7.0f, o);
      streamWrite(o, &host);
      printf("%.9g %.9g %.9g %.9g\n", host.x, host.y, host.z, host.w);
      return 0;
    }})",
                     expression);
}

TEST_CASE_METHOD(Searcher,
                 "the search finds a part of an SDK's quirks, and prints a command that works") {
  write("program.br",
        printing("float4(v.yx.x, ((float2)b).y, 0.0f * (1.0f / (a - a)), -0.0f ? 1.0f : 2.0f)"));
  const Outcome outcome = search("41 0 0 2\n", {"--ulp", "0", "-D", "A=a b"});
  CHECK(outcome.status == 0);
  const std::string command =
      "brooksim run program.br -D 'A=a b' --quirk cast-fills-zeros,nested-swizzle,zero-product";
  CHECK_THAT(outcome.err, Contains("run 2: ") && Contains(command + '\n') &&
                              Contains("nested-swizzle: a swizzle of a swizzle ignores"));
  CHECK(run_script(command).out == "41 0 0 2\n");
}

TEST_CASE_METHOD(Searcher, "the search finds an SDK's rule that is no quirk") {
  write("program.br", R"(#include <stdio.h>
    kernel void twice(float a<>, out float b<>) { b = 2.0f * a; }
    int main() { float s<1>, h = 1; streamRead(s, &h); twice(s, s); streamWrite(s, &h); printf("%g\n", h); return 0; })");
  CHECK_THAT(search("1\n").err, Contains("  brooksim run program.br --sdk 1.4\n"));
  CHECK_THAT(search("2\n").err, Contains("found in 1 run:\n  brooksim run program.br\n"));
}

TEST_CASE_METHOD(Searcher,
                 "a search that fails gives the nearest miss, and what rounding could explain") {
  write("program.br", printing("float4(v.yx.x, sin(a), sin(b), a + b)"));
  // sin(41) is -0.158623, and sin(7) is 0.656987. AMD allows them an error of 0.0008.
  const Outcome outcome = search("41 -0.1586 0.66 48\n");
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.err,
             Contains("the nearest miss is:\n  brooksim run program.br --quirk nested-swizzle\n") &&
                 Contains("could explain 1 of the 2 cells that differ\n  line 1: -0.1586,"));
  CHECK_THAT(search("0\n", {"--search-runs", "3"}).err,
             Contains("not found in 3 runs, when --search-runs"));
  CHECK_THAT(search("0\n", {"--search-time", "0"}).err, Contains("not found in 1 run,"));
  CHECK(search("0\n", {"--vram", "v.bin"}).status == 2);
}

TEST_CASE_METHOD(Project,
                 "under varied arithmetic, diff names the operation that moves a result most") {
  write("k.br", R"(kernel void k(float a<>, float w, out float o<>) {
      float harmless = a * 0.1f + 0.3f;
      float row = floor(a / w);
      o = harmless * 0.001f + row;
    }
    kernel void square(float a<>, out float o<>) { float p = a * a;
      o = p - 16785408.0f; }
    reduce void roots(float a<>, reduce float r<>) { r = sqrt(r * r + a); }
    kernel void whole(float a<>, out float o<>) { o = a * 3.0f + a / 4.0f; })");
  const auto diff = [&](const std::string& sides, const std::string& arguments) {
    return run_script(fmt::format("brooksim diff k.br {} --engines {}", arguments, sides));
  };
  // Under some seed the reciprocal of 41 is large enough that 41 / 41 reaches 1.
  CHECK_THAT(
      run_script("for s in 1 2 3 4 5 6 7 8; do brooksim diff k.br k a=iota:99 w=41 --engines "
                 "sim,sim:varied --seed $s --abs 0.5 || true; done")
          .err,
      Contains("depends on the last bits of the reciprocal in a division\n  which is at k.br:3:") &&
          !Contains("k.br:2:"));
  // 4097 squared is 16785409, which a float cannot hold.
  CHECK_THAT(diff("interp:varied,sim", "square a=4097").err,
             Contains("merged into an add") && Contains("which is at k.br:7:"));
  CHECK_THAT(diff("sim,sim:varied", "roots a=random:256x8 r=256x1").err,
             Contains("which is at k.br:8:"));
  CHECK(diff("sim,sim:varied", "whole a=iota:1000").status == 0);
}

} // namespace
} // namespace brooksim
