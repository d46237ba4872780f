// `brooksim call`, and `--dump`, which writes the same formats.

#include "tests/support/project.h"
#include "tools/formats/npy.h"

#include <nlohmann/json.hpp>
#include <png.h>

namespace brooksim {
namespace {

using Catch::Contains;

struct Kernels : Project {
  Kernels() {
    write("my kernels.br", R"(
      typedef struct Body { float2 at; int id; } Body;
      kernel void scale(float a, float x<>, out float y<>) { y = a * x; }
      kernel void swap(float2 v<>, out float2 w<>) { w = v.yx; }
      kernel void pick(int table[2][2], unsigned char i<>, out int r<>) { r = table[1][i]; }
      kernel void shift(Body b<>, out Body c<>) { c.at = b.at + 0.5f; c.id = b.id + 1; }
      kernel void ramp(out float r<>) { r = indexof(r).x - 2.0f * indexof(r).y; }
      kernel void edge(float g[], out float r<>) { float unset; r = g[0] + unset; }
      kernel void two(out float b<>, out float c<>) { b = 1.0f; c = 2.0f; }
      reduce void sum(int x<>, reduce int total<>) { total += x; }
      kernel float helper(float x) { return x; })");
  }

  Outcome call(std::vector<std::string> words) const {
    words.insert(words.begin(), {"brooksim", "call", "my kernels.br"});
    return run(words);
  }

  std::string printed(const std::vector<std::string>& words) const {
    const Outcome outcome = call(words);
    INFO(outcome.err);
    CHECK(outcome.status == 0);
    return outcome.out;
  }

  std::string refusal(const std::vector<std::string>& words) const {
    const Outcome outcome = call(words);
    CHECK(outcome.status == 125);
    return outcome.err;
  }
};

TEST_CASE_METHOD(Kernels, "call: literals and generators go in, and outputs are printed") {
  CHECK(printed({"scale", "a=2", "x=1,2/3,4.5"}) == "y: float 2x2\n2 4\n6 9\n");
  CHECK(printed({"scale", "a=-1", "x=[[1], [2]]"}) == "y: float 1x2\n-1\n-2\n");
  CHECK(printed({"scale", "a=3", "x=fill:0.5:3"}) == "y: float 3\n1.5 1.5 1.5\n");
  CHECK(printed({"swap", "v=iota:2"}) == "w: float2 2\n(1, 0) (3, 2)\n");
  CHECK(printed({"pick", "table=1,2/3,4", "i=1,0"}) == "r: int 2\n4 3\n");
  CHECK(printed({"shift", "b=1,2,7"}) == "c: Body 1\n(1.5, 2.5, 8)\n");
  CHECK(printed({"ramp", "r=3x2"}) == "r: float 3x2\n0 1 2\n-2 -1 0\n");
  CHECK(printed({"sum", "x=iota:100"}) == "total: int 1\n4950\n");
  CHECK(printed({"sum", "x=iota:6", "total=2"}) == "total: int 2\n3 12\n");
}

TEST_CASE_METHOD(Kernels, "call: random is the top 24 bits of the standard's mt19937_64") {
  // The standard gives 9981545732273789042 as its 10000th number from the seed 5489.
  const auto output =
      nlohmann::json::parse(printed({"scale", "a=16777216", "x=random:100x100:5489", "--json"}));
  CHECK(output["format"] == "brooksim-output");
  CHECK(output["values"][9999] == 9981545732273789042U >> 40);
}

TEST_CASE_METHOD(Kernels, "call: every engine and every way of looking inside works") {
  for (const char* engine : {"sim", "interp", "gpu"})
    CHECK(printed({"scale", "a=2", "x=4", "--engine", engine, "--device", "cpu"}) ==
          "y: float 1\n8\n");
  CHECK_THAT(call({"sum", "x=iota:76", "--explain"}).err, Contains("(19,1,1,1)"));
  CHECK_THAT(call({"scale", "a=2", "x=1,21", "--trace", "scale@1,0"}).err, Contains("y = 42"));
  const Outcome checked = call({"edge", "g=1,2", "--sanitize"});
  CHECK(checked.status == 123);
  CHECK_THAT(checked.err, Contains("'unset'"));
}

TEST_CASE_METHOD(Kernels, "call: an .npy file has a vector's components on its last axis") {
  printed({"swap", "v=iota:3x2", "w=first one.npy"});
  CHECK(parse_npy(read("first one.npy"), Scalar::Float, "").axes ==
        std::vector<std::size_t>{2, 3, 2});
  CHECK(printed({"swap", "v=first one.npy"}) ==
        "w: float2 3x2\n(0, 1) (2, 3) (4, 5)\n(6, 7) (8, 9) (10, 11)\n");
  printed({"ramp", "r=ramp.npy:3"});
  CHECK_THAT(refusal({"swap", "v=ramp.npy"}), Contains("needs a last axis of 2"));
}

TEST_CASE_METHOD(Kernels, "call: a picture runs from black at the least value to white") {
  printed({"ramp", "r=ramp.png:2x2"}); // 0 1 / -2 -1
  const std::string file = read("ramp.png");
  png_image image{.version = PNG_IMAGE_VERSION};
  REQUIRE(png_image_begin_read_from_memory(&image, file.data(), file.size()));
  REQUIRE(PNG_IMAGE_SIZE(image) == 12);
  std::array<unsigned char, 12> rgb{};
  REQUIRE(png_image_finish_read(&image, nullptr, rgb.data(), 0, nullptr));
  CHECK(std::vector<int>{rgb[0], rgb[3], rgb[6], rgb[9]} == std::vector{170, 255, 0, 85});
}

TEST_CASE_METHOD(Kernels, "call: a picture may have more than a million rows") {
  printed({"ramp", "r=tall.png:1x101x9901"});
  const std::string file = read("tall.png");
  CHECK(file.substr(12, 12) == std::string("IHDR\0\0\0\1\0\x0F\x42\x41", 12)); // 1 by 0xF4241
  CHECK(file.ends_with("IEND\xAE\x42\x60\x82"));
}

TEST_CASE_METHOD(Kernels, "call: two results may not go to one file, however it is spelt") {
  std::filesystem::create_directory_symlink(".", folder / "here");
  std::filesystem::create_symlink("x.npy", folder / "link.npy");
  const std::vector<std::string> spellings{"x.npy", "./x.npy", "here/x.npy", "link.npy",
                                           folder / "x.npy"};
  const auto check_all_refused = [&] {
    for (const std::string& spelling : spellings)
      CHECK_THAT(refusal({"two", "b=x.npy:1", "c=" + spelling}), Contains("'b' and 'c' would be"));
  };
  check_all_refused();
  CHECK_THAT(refusal({"two", "b=x.npy:1", "--vram", "x.npy"}), Contains("'b' and --vram"));
  CHECK_THAT(refusal({"two", "b=x.npy:1", "c=gone/y.npy"}), Contains("gone/y.npy"));
  CHECK_FALSE(exists(folder / "x.npy"));
  printed({"two", "b=x.npy:1", "c=y.npy"});
  check_all_refused();
}

TEST_CASE_METHOD(Kernels, "call: with arguments missing, it offers a command that runs") {
  const std::string kernel = GENERATE("scale", "pick", "shift", "edge", "sum");
  const std::string advice = refusal({kernel});
  CHECK_THAT(advice, Contains("the kernel is " + kernel + "("));
  const std::size_t start = advice.find("brooksim call");
  const std::string command = advice.substr(start, advice.find('\n', start) - start);
  environment["PATH"] = find_installation().bin;
  const Outcome outcome = run_process({{"/bin/sh", "-c", command}, environment, folder, "", true});
  CHECK(outcome.status == 0);
  CHECK_FALSE(outcome.out.empty());
}

TEST_CASE_METHOD(Kernels, "call: a mistake is named, and no file is written") {
  CHECK_THAT(refusal({"scael"}), Contains("no kernel 'scael'") && Contains("scale(float a"));
  CHECK_THAT(refusal({"helper"}), Contains("only another kernel can call it"));
  CHECK_THAT(refusal({"scale", "a=1", "x=1", "z=1"}), Contains("no parameter 'z'"));
  CHECK_THAT(refusal({"scale", "a=1,2", "x=1"}), Contains("takes 1 float, but is given 2"));
  CHECK_THAT(refusal({"scale", "a=1", "x=1,2/3"}), Contains("rows of the literal differ"));
  CHECK_THAT(refusal({"scale", "a=1", "x=gone.npy", "y=y.npy"}), Contains("gone.npy"));
  CHECK_THAT(refusal({"scale", "a=1", "x=iota:99999x99999"}), Contains("2^26"));
  CHECK_THAT(refusal({"scale", "a=1", "x=iota:9000x2", "y=y.npy"}), Contains("8192"));
  CHECK_THAT(refusal({"pick", "table=iota", "i=256"}), Contains("256"));
  CHECK_THAT(refusal({"ramp"}), Contains("needs a shape"));
  CHECK_THAT(refusal({"ramp", "r=no folder/r.npy:4"}), Contains("no folder/r.npy"));
  CHECK(files().size() == 1);
}

TEST_CASE_METHOD(Kernels, "run on a file without main lists its kernels and points to call") {
  const Outcome outcome = run({"brooksim", "run", "my kernels.br"});
  CHECK(outcome.status == 125);
  CHECK_THAT(outcome.err, Contains("brooksim call 'my kernels.br'") &&
                              Contains("swap(float2 v<>, out float2 w<>)") && !Contains("helper"));
}

TEST_CASE_METHOD(Project, "--dump saves the streams of each launch") {
  write("hello.br", read_file("corpus/examples/hello.br"));
  REQUIRE(run({"brooksim", "run", "hello.br", "--dump", "d"}).status == 0);
  CHECK(files() == std::set<std::string>{"hello.br", "d/0001-square-x.npy", "d/0001-square-y.npy",
                                         "d/0002-sum-x.npy", "d/0002-sum-total.npy"});
  CHECK(parse_npy(read("d/0001-square-y.npy"), Scalar::Float, "").at(9) == 100);
  CHECK(parse_npy(read("d/0002-sum-total.npy"), Scalar::Float, "").at(0) == 385);
  REQUIRE(run({"brooksim", "run", "hello.br", "--dump", "d", "--dump-format", "png"}).status == 0);
  CHECK(read("d/0001-square-y.png").starts_with("\x89PNG"));
}

} // namespace
} // namespace brooksim
