// Programs for older dialects, as the commands and tools meet them.
#include "tests/support/project.h"

#include <sstream>

namespace brooksim {
namespace {

using Catch::Contains;

struct OlderFile : Project {
  /// White space parts the words.
  Outcome brooksim(const std::string& arguments) const {
    std::vector<std::string> words{"brooksim"};
    std::istringstream text(arguments);
    words.insert(words.end(), std::istream_iterator<std::string>(text), {});
    return run(words);
  }
};

constexpr const char* converts = "kernel void converts(int a<>, out float o<>) { o = a; }\n";
constexpr const char* chooses =
    "kernel void chooses(float2 a<>, out float2 o<>) { o = a > a.yx ? a : a.yx; }\n";
constexpr const char* doubles = "kernel void doubles(double a<>, out double o<>) { o = a * a; }\n";

std::string kernel_of_inputs(int count) {
  std::string text = "kernel void inputs" + std::to_string(count) + "(";
  while (count-- > 0)
    text += "float a" + std::to_string(count) + "<>, ";
  return text + "out float o<>) { o = a0; }\n";
}

TEST_CASE_METHOD(OlderFile, "a hint names only options that accept the whole file") {
  const auto [source, options, offer, withdrawn] =
      GENERATE(table<std::string, std::string, std::string, std::string>({
          {converts, "--sdk 1.4", "so -a also accepts this\n", "leave out"},
          {std::string(converts) + chooses, "--sdk 1.4", "(float), or leave out --sdk\n", " -a "},
          {chooses + kernel_of_inputs(9) + kernel_of_inputs(10), "--sdk 1.2",
           "or pass --max-inputs 10\n", "--max-inputs 9"},
          {doubles, "--chip rv730", "1.0f, or pass --chip rv770\n", "--sdk"},
          {std::string(chooses) + doubles, "--sdk 1.4 --chip rv730",
           "or leave out --sdk and pass --chip rv770\n", "--sdk 1.4\n"},
          {std::string(chooses) + "kernel void wrong(out float o<>) { o = missing; }", "--sdk 1.4",
           "or test one component\n", "--sdk"},
      }));
  write("k.br", source);
  for (const char* command : {"check k.br ", "run k.br --host native "}) {
    const Outcome outcome = brooksim(command + options);
    CHECK(outcome.status != 0);
    CHECK_THAT(outcome.err, Contains(offer) && !Contains(withdrawn));
  }
}

TEST_CASE("Stanford's constructs give the same results in a compiled host") {
  const std::string name = "corpus/language/stanford/" +
                           std::string(GENERATE("allocation", "discard", "fixed", "other_width",
                                                "own_names", "rank_four", "vout"));
  const Outcome outcome = Project().run(
      {"brooksim", "run", std::filesystem::absolute(name + ".br"), "--host", "native"});
  INFO(name << '\n' << outcome.err);
  CHECK(outcome.out == read_file(name + ".out"));
}

TEST_CASE_METHOD(OlderFile, "call and the tools take a vout") {
  write("k.br", "kernel void k(float a<>, vout[1] float kept<>) {\n"
                "  kept = step(2, a) * a;\n"
                "  if (kept > 0) push(kept);\n"
                "}\n");
  CHECK(brooksim("call k.br k a=5,1,7").out == "kept: float 2\n5 7\n");
  CHECK(brooksim("call k.br k a=0,1").out == "kept: float 0\n");
  CHECK_THAT(brooksim("call k.br k a=0,1 kept=k.png").err, Contains("has no elements"));
  CHECK_THAT(brooksim("call k.br k a=ones:2x2x2").err, Contains("all of rank 1 or all of rank 2"));
  CHECK_THAT(brooksim("call k.br k").err, Contains("vout[1] float kept<>"));
  CHECK_THAT(brooksim("call k.br k a=5,1,7 --explain").err, Contains("counted the pushes"));
  CHECK_THAT(brooksim("call k.br k a=5,1,7 --trace k@2").err, Contains("kept[1] = 7"));
  CHECK_THAT(brooksim("show k.br k --as il").err, Contains("IL cannot push"));
  CHECK_THAT(brooksim("call k.br k a=5,1,7 --profile").err, Contains("IL cannot push"));
  CHECK(brooksim("call k.br k a=5,1,7 --dump saved").status == 0);
  CHECK(files() == std::set<std::string>{"k.br", "saved/0001-k-a.npy", "saved/0001-k-kept.npy"});
}

TEST_CASE_METHOD(OlderFile,
                 "they take a reduction that gathers, and a fixed stream as its integers") {
  write("k.br",
        "reduce void k(fixed a<>, float cap[], reduce fixed r<>) { r = min(r + a, cap[0]); }");
  const std::string call = "call k.br k a=20,20,20,20 cap=0.2 ";
  CHECK(brooksim(call).out == "r: fixed 1\n51\n");
  CHECK_THAT(brooksim(call + "--explain").err, Contains("i1 = cap: stream 'cap'"));
  CHECK(brooksim(call + "--dump saved").status == 0);
  CHECK(files().contains("saved/0001-k-cap.npy"));
}

TEST_CASE("diff compares each of their launches, and --profile has a shader for each") {
  const std::string name =
      GENERATE("discard", "fixed", "other_width", "rank_four", "reduction_gathers", "vout");
  const std::string program = std::filesystem::absolute("corpus/language/stanford/" + name + ".br");
  CAPTURE(name);
  CHECK(Project().run({"brooksim", "diff", "--engines", "sim,interp", program}).status == 0);
  const Outcome profiled = Project().run({"brooksim", "run", program, "--profile"});
  CHECK(profiled.status == 0);
  CHECK((profiled.err.find("IL cannot") != std::string::npos) == (name == "vout"));
}

} // namespace
} // namespace brooksim
