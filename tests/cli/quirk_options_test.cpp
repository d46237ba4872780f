// `--quirk` and `--no-quirk` reach a program by every way that options can take.

#include "tests/support/project.h"

namespace brooksim {
namespace {

using Catch::Contains;

/// Its program prints "1 256" if all is well. One quirk of the compiler makes the 1 a 3, and one of
/// the runtime makes the 256 a 2.
struct TwoQuirks : Project {
  TwoQuirks() {
    write("two.br", R"(#include <stdio.h>
      typedef struct Tag { char tag; int count; } Padded;
      kernel void k(Padded p<>, out int2 o<>) {
        int rounds = 0;
        do { rounds++; if (rounds < 3) continue; } while (rounds < 0);
        o = int2(rounds, p.count);
      }
      int main(void) {
        unsigned char bytes[8] = {1, 2, 0, 0, 0, 1, 0, 0};
        int result[2];
        Padded p<1>;
        int2 o<1>;
        streamRead(p, bytes);
        k(p, o);
        streamWrite(o, result);
        printf("%d %d\n", result[0], result[1]);
        return 0;
      })");
  }

  Outcome run_with(std::vector<std::string> options) const {
    options.insert(options.begin(), {"brooksim", "run", "two.br"});
    return run(options);
  }

  const std::string loop = "continue-skips-test", padding = "packed-structs";
};

TEST_CASE_METHOD(TwoQuirks, "quirks are listed or repeated, before or after --sdk") {
  CHECK(run_with({"--quirk", loop + "," + padding}).out == "3 2\n");
  CHECK(run_with({"--quirk", loop, "--quirk", padding, "--quirk", loop}).out == "3 2\n");
  CHECK(run_with({"--quirk", loop, "--sdk", "1.2"}).out == "3 256\n");
  CHECK(run_with({"--no-quirk", loop, "--sdk", "1.4"}).out == "1 2\n");
  CHECK(run_with({"--sdk", "1.4", "--no-quirk", loop}).out == "1 2\n");
  CHECK(run_with({"--no-quirk", loop, "--quirk", padding}).out == "1 2\n");
}

TEST_CASE_METHOD(TwoQuirks, "an unknown quirk is refused, and so is one switched both ways") {
  for (const std::vector<std::string>& command :
       {std::vector<std::string>{"brooksim", "run"}, {"brooksim", "check"}, {"brcc"}}) {
    const auto refusal = [&](std::vector<std::string> words) {
      words.insert(words.begin(), command.begin(), command.end());
      words.emplace_back("two.br");
      const Outcome outcome = run(words);
      CHECK(outcome.status != 0);
      return outcome.err;
    };
    CHECK_THAT(refusal({"--no-quirk", loop + ",packed"}),
               Contains("--no-quirk: 'packed' is not one of") && Contains(padding));
    CHECK_THAT(refusal({"--no-quirk", padding + "," + loop, "--quirk", loop}),
               Contains("'" + loop + "' is also given to"));
  }
}

TEST_CASE_METHOD(TwoQuirks, "a compiled host follows the quirks of each run") {
  CHECK(run_with({"--host", "native", "--quirk", loop}).out == "3 256\n");
  CHECK(run_with({"--host", "native", "--quirk", padding}).out == "1 2\n");
}

TEST_CASE_METHOD(TwoQuirks, "a program remembers brcc's quirks, and BROOKSIM_OPTIONS overrules") {
  REQUIRE(run({"brcc", "--no-quirk", padding, "--sdk", "1.4", "two.br"}).status == 0);
  REQUIRE(run_script("build two.cpp").status == 0);
  CHECK(run_script("./a.out").out == "3 256\n");
  environment["BROOKSIM_OPTIONS"] = "--no-quirk " + loop + " --quirk " + padding;
  CHECK(run_script("./a.out").out == "1 2\n");
  environment["BROOKSIM_OPTIONS"] = "--quirk unheard-of";
  CHECK_THAT(run_script("./a.out").err, Contains("in BROOKSIM_OPTIONS: --quirk: 'unheard-of'"));
}

TEST_CASE_METHOD(TwoQuirks, "diff and a case take quirks") {
  write("card.txt", "3 256\n");
  CHECK(run({"brooksim", "diff", "two.br", "--against", "card.txt"}).status == 1);
  CHECK(run({"brooksim", "diff", "two.br", "--against", "card.txt", "--quirk", loop}).status == 0);
  write("case.toml", R"(version = 1
    title = "t"
    observation = "o"
    profile = "--quirk continue-skips-test"
    [[run]]
    title = "r"
    command = "run two.br --quirk packed-structs"
    output = "3 2"
    [[fixed]]
    title = "a command overrules the profile"
    command = "run two.br --no-quirk=packed-structs,continue-skips-test"
    output = "1 256")");
  CHECK(run({"brooksim", "repro", "."}).status == 0);
}

} // namespace
} // namespace brooksim
