// `brooksim diff` as a user runs it, from the root of the repository, on the programs of
// corpus/diff. An R700 computes 41 / 41 as 0x3f7fffff, one step below the true 1.
#include "tests/support/project.h"
#include "tools/formats/png.h"

#include <nlohmann/json.hpp>
#include <png.h>

namespace brooksim {
namespace {

using Catch::Contains;
using nlohmann::json;

struct DiffProject : Project {
  DiffProject() { std::filesystem::copy("corpus/diff", folder); }

  Outcome compare(std::vector<std::string> words) const {
    words.insert(words.begin(), {"brooksim", "diff"});
    return run(words);
  }

  /// Writes a program that divides 41 by 41 and then does `ending`, and returns its name.
  std::string dividing_then(const std::string& ending) const {
    write("ending.br", R"(#include <stdio.h>
      #include <stdlib.h>
      kernel void divide(float a, float b, out float c<>) { c = a / b; }
      int main() { float c<1>; int n = 0; divide(41.0f, 41.0f, c); )" +
                           ending + " }");
    return "ending.br";
  }
};

Image read_png(const std::string& path) {
  png_image png{.version = PNG_IMAGE_VERSION};
  REQUIRE(png_image_begin_read_from_file(&png, path.c_str()));
  png.format = PNG_FORMAT_RGB;
  Image image(png.width, png.height);
  REQUIRE(png_image_finish_read(&png, nullptr, image.pixels.data(), 0, nullptr));
  return image;
}

TEST_CASE_METHOD(DiffProject, "one ULP in one element of a late launch is found and located") {
  const auto [engines, host] =
      GENERATE(table<const char*, const char*>({{"sim,interp:exact", "interp"},
                                                {"sim,gpu:native", "interp"},
                                                {"sim,gpu:native", "native"}}));
  const Outcome outcome =
      compare({"late.br", "--engines", engines, "--host", host, "--device", "cpu", "--json"});
  CAPTURE(engines, host, outcome.err);
  REQUIRE(outcome.status == 1);
  const json report = json::parse(outcome.out);
  CHECK(report["format"] == "brooksim-diff");
  CHECK(report["launches"] == 8);
  CHECK(report["elements"]["compared"] == 8 * 8 * 16);
  CHECK(report["elements"]["different"] == 1); // Launch 8 reads that element, and still agrees.
  const json& first = report["first_difference"];
  CHECK(first["launch"] == 7);
  CHECK(first["call"]["line"] == 23);
  CHECK(first["streams"][0]["worst"] == R"({"coordinates": [11, 5], "component": 1, "ulp": 1,
      "values": ["0.99999994", "1"], "bits": ["0x3f7fffff", "0x3f800000"]})"_json);
  CHECK(first["streams"][0]["histogram"] == R"([{"up_to_ulp": 1, "count": 1}])"_json);
}

TEST_CASE_METHOD(DiffProject, "engines agree under r700, and the program keeps its stdout") {
  const Outcome outcome = compare({"late.br", "--device", "cpu"});
  CHECK(outcome.status == 0);
  CHECK(outcome.out == "0.99999994\n");
  CHECK_THAT(outcome.err,
             Contains("(CPU; ") && Contains("same: 1024 elements in 8 launches, bit for bit"));
}

TEST_CASE_METHOD(DiffProject, "a tolerance accepts what is within it, and no more") {
  const auto status = [&](const char* option, const char* bound) {
    return compare({"late.br", "--engines", "interp,interp:exact", option, bound}).status;
  };
  CHECK(status("--ulp", "1") == 0);
  CHECK(status("--ulp", "0") == 1);
  CHECK(status("--abs", "6e-8") == 0); // The step below 1 is 2^-24, or 5.96e-8.
  CHECK(status("--abs", "5.9e-8") == 1);
}

TEST_CASE_METHOD(DiffProject, "the picture marks the element that differs") {
  REQUIRE(compare({"late.br", "--engines", "interp,interp:exact", "--image", "where.png"}).status ==
          1);
  Image image = read_png(folder / "where.png");
  constexpr unsigned zoom = 16, margin = 8, third_panel = 3 * margin + 2 * 16 * zoom;
  constexpr Rgb yellow{255, 255, 0};
  CHECK(image.at(third_panel + 11 * zoom, margin + 5 * zoom) == yellow);
  CHECK(std::ranges::count(image.pixels, yellow) == zoom * zoom);
}

TEST_CASE_METHOD(DiffProject, "a kernel is compared without host code, and so is a reduction") {
  write("kernels.br", R"(
    kernel void divide(float a<>, float b<>, out float c<>) { c = a / b; }
    reduce void sum(float a<>, reduce float total<>) { total += a; })");
  const Outcome quotients =
      compare({"kernels.br", "divide", "a=1,41,3", "b=2,41,4", "--engines", "sim,interp:exact"});
  CHECK(quotients.status == 1);
  CHECK_THAT(quotients.err, Contains("1 of 3 elements differs") && Contains("worst at x=1:"));
  // In float, 2^24 + 1 + 1 stays 2^24.
  const Outcome total =
      compare({"kernels.br", "sum", "a=16777216,1,1", "--engines", "sim,interp:exact"});
  CHECK(total.status == 1);
  CHECK_THAT(total.err, Contains("0x4b800000") && Contains("0x4b800001"));
}

TEST_CASE_METHOD(DiffProject, "cells that the program does not determine are counted apart") {
  const Outcome outcome = compare({"gaps.br", "--engines", "sim,interp", "--json"});
  CHECK(outcome.status == 0);
  CHECK(json::parse(outcome.out)["elements"] == R"({"compared": 3, "different": 0,
      "within_tolerance": 0, "never_written": 2, "colliding": 1, "colliding_and_unequal": 0})"_json);
}

TEST_CASE_METHOD(
    DiffProject,
    "a difference stands however the program ends, and sameness only if it ends by itself") {
  const auto status = [&](const std::string& ending, const char* engines) {
    return compare({dividing_then(ending), "--engines", engines, "--timeout", "2"}).status;
  };
  CHECK(status("exit(1);", "interp,interp") == 0);
  CHECK(status("return 1 / n;", "interp,interp") == 2);
  CHECK(status("return 1 / n;", "interp,interp:exact") == 1);
  CHECK(status("for (;;) n = 1;", "interp,interp:exact") == 1);
}

TEST_CASE_METHOD(DiffProject, "what cannot be compared gives status 2 and a reason") {
  const auto complaint = [&](const std::vector<std::string>& words) {
    const Outcome outcome = compare(words);
    CHECK(outcome.status == 2);
    return outcome.err;
  };
  write("idle.br", "int main() { return 0; }");
  CHECK_THAT(complaint({"idle.br", "--engines", "sim,interp"}), Contains("launched no kernel"));
  CHECK_THAT(complaint({"missing.br", "--engines", "sim,interp"}), Contains("missing.br"));
  CHECK_THAT(complaint({"late.br", "--engines", "sim"}), Contains("name two"));
  CHECK_THAT(complaint({"late.br", "--engines", "sim,sim:exact"}), Contains("sim:exact"));
  CHECK_THAT(complaint({"late.br", "--sanitize"}), Contains("--engines interp,sim"));
  CHECK_THAT(complaint({"late.br", "--engine", "interp"}), Contains("--engines"));
  CHECK_THAT(complaint({"late.br", "--engines", "sim,interp", "--ulp", "-1"}), Contains("--ulp"));
  CHECK_THAT(complaint({"late.br", "--against", "missing.txt"}), Contains("missing.txt"));
  CHECK_THAT(complaint({"late.br", "--against", ""}), Contains("cannot read"));
  CHECK_THAT(complaint({"late.br", "--engines", "sim,interp", "--image", "missing/a.png"}),
             Contains("missing/a.png"));
}

TEST_CASE_METHOD(DiffProject,
                 "a recording may differ only where the program does not determine the output") {
  const char* host = GENERATE("interp", "native");
  const auto against = [&](const std::string& recording) {
    write("card.txt", recording);
    return compare({"gaps.br", "--host", host, "--against", "card.txt"});
  };
  const Outcome same = against("3.333 6.667 -1.#IO\r\n\r\n13.333 16.667 77.000\r\n");
  CHECK(same.status == 0);
  CHECK_THAT(same.err, Contains("counted apart: 3 unequal cells"));
  const Outcome different = against("3.333 10.000 0.000 13.334 16.667 5.000");
  CHECK(different.status == 1);
  CHECK_THAT(different.err,
             Contains("recorded     1 |    3.333  10.000   0.000  13.334  16.667   5.000\n"
                      "simulated    1 |    3.333  10.000   0.000  13.333  16.667   0.000\n"
                      "               |                           ^^^^^^           ?????\n"));
}

TEST_CASE_METHOD(DiffProject, "a collision excuses only the field of a struct that it is in") {
  write("pair.br", R"(#include <stdio.h>
    typedef struct { int contested, own; } Pair;
    kernel void put(out Pair p[]) { p[0].contested = instance().x; p[instance().x].own = 7; }
    int main() {
      Pair p<2>, got[2];
      put(p);
      streamWrite(p, got);
      printf("%d %d\n", got[0].contested, got[0].own);
      return 0;
    })");
  write("card.txt", "0 7\n");
  CHECK(compare({"pair.br", "--against", "card.txt"}).status == 0);
  write("card.txt", "1 8\n");
  CHECK(compare({"pair.br", "--against", "card.txt"}).status == 1);
}

TEST_CASE_METHOD(DiffProject, "a recording may be in UTF-16") {
  std::string wide = "\xFF\xFE";
  for (const char c : std::string("0.99999994\r\n"))
    wide += {c, '\0'};
  write("card.txt", wide);
  CHECK(compare({"late.br", "--against", "card.txt"}).status == 0);
}

TEST_CASE_METHOD(DiffProject, "damaged UTF-16 is refused, not skipped") {
  write("card.txt", std::string(GENERATE("\xFF\xFE\x01\xDC", "\xFF\xFE"
                                                             "5")));
  const Outcome outcome = compare({"late.br", "--against", "card.txt"});
  CHECK(outcome.status == 2);
  CHECK_THAT(outcome.err, Contains("UTF-16"));
}

TEST_CASE_METHOD(DiffProject, "a console's text is ignored and listed, but a half is not") {
  const std::string program = dividing_then(R"(printf("%g %g\n", 0.5, 1.5); system("pause");)");
  write("card.txt", "PS C:\\x> .\\a.exe\r\n0.5 1.5\r\nPress any key to continue . . . \r\n");
  const Outcome outcome = compare({program, "--against", "card.txt", "--json"});
  CHECK(outcome.status == 0);
  CHECK(json::parse(outcome.out)["ignored"]["lines"] ==
        R"([{"line": 1, "text": "PS C:\\x> .\\a.exe"},
      {"line": 3, "text": "Press any key to continue . . ."}])"_json);
  write("card.txt", "0 1");
  CHECK(compare({program, "--against", "card.txt"}).status == 1);
}

TEST_CASE_METHOD(DiffProject, "an unwritten cell does not excuse more than it shows") {
  const auto against = [&](const std::string& ending, const char* recording) {
    write("card.txt", recording);
    write("unwritten.br", R"(#include <stdio.h>
      kernel void first(out float c[]) { if (instance().x == 0) c[0] = 1.0f; }
      int main() { float c<2>, x[2]; int n = 0; first(c); streamWrite(c, x); )" +
                              ending + " }");
    return compare({"unwritten.br", "--engine", "interp", "--against", "card.txt"}).status;
  };
  const std::string both = R"(printf("%g %g", x[0], x[1]);)";
  CHECK(against(both, "1 7") == 0);
  CHECK(against(both, "1 error") == 1);
  CHECK(against(both + "if (x[1] > 100) return 1 / n;", "1 7") == 1); // The second run is stopped.
  CHECK(against(R"(printf("%g", x[1]);)", "7") == 2);                 // Nothing is left to compare.
}

TEST_CASE_METHOD(DiffProject, "output that follows from the input is determined") {
  write("card.txt", "6");
  const std::string program = dividing_then(R"(scanf("%d", &n); printf("%d\n", n);)");
  const char* script = GENERATE(R"(echo 5 | "$@")", R"(echo 5 > five; "$@" < five)");
  const Outcome outcome =
      run_process({{"sh", "-c", script, "sh", find_installation().bin / "brooksim", "diff", program,
                    "--against", "card.txt", "--json"},
                   environment,
                   folder,
                   "",
                   true,
                   true});
  CHECK(outcome.status == 1);
  CHECK(json::parse(outcome.out)["differences"] == R"([{"recorded": {"line": 1, "text": "6"},
      "simulated": {"line": 1, "text": "5"}}])"_json);
}

} // namespace
} // namespace brooksim
