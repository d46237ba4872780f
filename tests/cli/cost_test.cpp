// `brooksim analyze`, `show --as isa` and `--profile`. tests/sim/cost has the scheduler itself.

#include "tests/support/project.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <sstream>

namespace brooksim {
namespace {

using Catch::Contains;
using Json = nlohmann::json;

struct CostProject : Project {
  CostProject() {
    write("k.br", R"(kernel void copy(float4 a<>, out float4 r<>) { r = a; }
      kernel void chain(float a<>, out float r<>) {
        r = a;
        r = ((((((((((((((r + 2.0f) * r + 3.0f) * r + 4.0f) * r + 5.0f) * r + 6.0f) * r + 7.0f) * r
            + 8.0f) * r + 9.0f) * r + 10.0f) * r + 11.0f) * r + 12.0f) * r + 13.0f) * r + 14.0f) * r);
      }
      kernel void roots(float a<>, out float r<>) {
        float b = sqrt(a) + sqrt(a + 1.0f) + sqrt(a + 2.0f);
        r = b + sqrt(sqrt(sqrt(sqrt(sqrt(sqrt(sqrt(sqrt(sqrt(sqrt(sqrt(sqrt(a + 3.0f))))))))))));
      }
      kernel void count(int n<>, out float r<>) {
        int i;
        for (i = 0; i < n; i++)
          r = r * r + 0.25f;
      }
      kernel void either(float a<>, out float r<>) {
        if (a > 0.0f)
          r = sqrt(sqrt(sqrt(a)));
        else
          r = rsqrt(rsqrt(rsqrt(rsqrt(rsqrt(-a)))));
      }
      kernel void look(float t[], out float r<>) { r = t[instance().x * 3]; }
      kernel void halve(double a<>, double b<>, out double r<>) { r = a / b; }
      reduce void sum(float a<>, reduce float r<>) { r += a; }
      kernel float helper(float x) { return x; }
    )");
  }

  static std::vector<Json> lines_of(const std::string& text) {
    std::vector<Json> lines;
    std::istringstream stream(text);
    for (std::string line; std::getline(stream, line);)
      lines.push_back(Json::parse(line));
    return lines;
  }

  std::vector<Json> analyze(std::vector<std::string> words) const {
    words.insert(words.begin(), {"brooksim", "analyze", "--json"});
    const Outcome outcome = run(words);
    INFO(outcome.err);
    REQUIRE(outcome.status == 0);
    return lines_of(outcome.out);
  }

  /// The line of the hint, or 0.
  int hint(const std::string& file, const std::string& kernel, std::string_view kind) const {
    const Json report = analyze({file, kernel})[0];
    for (const Json& one : report["hints"])
      if (one["kind"] == kind)
        return one["line"];
    return 0;
  }

  Json profile(std::vector<std::string> words) const {
    words.insert(words.begin(), "brooksim");
    words.insert(words.end(), {"--profile", "--json"});
    const Outcome outcome = run(words);
    INFO(outcome.err);
    REQUIRE(outcome.status == 0);
    return lines_of(outcome.err).back();
  }

  double bundles(const std::string& kernel, const std::string& argument) const {
    return profile({"call", "k.br", kernel, argument, "r=r.npy"})["kernels"][0]["bundles"];
  }
};

/// `count` numbers, as `call` takes them.
std::string literal_of(unsigned count, const auto& number) {
  std::string text;
  for (unsigned i = 0; i < count; ++i)
    text += fmt::format("{}{}", i == 0 ? "" : ",", number(i));
  return text;
}

TEST_CASE_METHOD(CostProject,
                 "analyze gives a line for each kernel and each card that can run it") {
  std::map<std::string, std::vector<std::string>> chips;
  for (const Json& line : analyze({"k.br"}))
    chips[line["kernel"]].push_back(line["chip"]);
  CHECK(chips.size() == 8);
  CHECK(chips["copy"] ==
        std::vector<std::string>{"rv770", "rv790", "rv770", "rv730", "rv710", "rv670"});
  CHECK(chips["halve"] == std::vector<std::string>{"rv770", "rv790", "rv770", "rv670"});

  const std::vector<Json> copy = analyze({"k.br", "copy", "--chip", "rv730"});
  REQUIRE(copy.size() == 1);
  CHECK(copy[0]["bundles"] == 0);
  CHECK(copy[0]["fetches"] == 1);
  CHECK(copy[0]["exports"] == 1);
  CHECK(copy[0]["registers"] == 1);
  CHECK(copy[0]["bottleneck"] == "memory");
  CHECK(std::round(copy[0]["threads_per_second"].get<double>()) == 32e9 / (16 + 16));
}

TEST_CASE_METHOD(CostProject, "analyze says why, at the line") {
  CHECK(hint("k.br", "chain", "empty-slots") == 5);
  CHECK(hint("k.br", "chain", "slot-t") == 0);
  CHECK(hint("k.br", "roots", "slot-t") == 9);
  CHECK(hint("k.br", "copy", "memory-bound") == 1);
  CHECK(hint("k.br", "halve", "assumed-sequence") == 23);

  const Json look = analyze({"k.br", "look"})[0];
  CHECK(look["translated"]["bundles"] > 2 * look["bundles"].get<int>());
  CHECK(hint("k.br", "look", "address-translation") == 22);
  CHECK(analyze({"k.br", "look", "-r"})[0]["translated"].is_null());

  const Json count = analyze({"k.br", "count"})[0];
  REQUIRE(count["loops"].size() == 1);
  CHECK(count["loops"][0]["line"] == 13);
  CHECK(count["loops"][0]["bundles"] == 2); // The test; then the step beside the multiply-add.

  // Forty sums are alive round the loop, and each iteration fetches.
  const auto each = [](const char* pattern) {
    std::string text;
    for (int i = 0; i < 40; ++i)
      text += fmt::format(fmt::runtime(pattern), i);
    return text;
  };
  write("wide.br",
        fmt::format("kernel void k(float4 t[], int n, out float4 r<>) {{ int i; {}\n"
                    "for (i = 0; i < n; i++) {{ {} }}\n{} }}",
                    each("float4 s{0} = t[{0}];"), each("s{0} += t[i + {0}];"), each("r += s{};")));
  CHECK(hint("wide.br", "k", "registers") == 2);
  CHECK(hint("wide.br", "k", "fetch-bound") == 2);
}

TEST_CASE_METHOD(CostProject, "analyze refuses what it cannot cost, and prints nothing") {
  write("none.br", "kernel float helper(float x) { return x; }");
  write("bad.il", "il_ps_2_0\nmove r0, r1\nend\n");
  const auto [words, message] = GENERATE(table<std::vector<std::string>, std::string>({
      {{"k.br", "helper"}, "only another kernel can call it"},
      {{"k.br", "missing"}, "no kernel 'missing'"},
      {{"k.br", "halve", "--chip", "rv710"}, "double"},
      {{"none.br"}, "no kernel that a host can launch"},
      {{"bad.il"}, "bad.il:2"},
  }));
  std::vector<std::string> command{"brooksim", "analyze"};
  command.insert(command.end(), words.begin(), words.end());
  const Outcome outcome = run(command);
  CHECK(outcome.status == 1);
  CHECK(outcome.out.empty());
  CHECK_THAT(outcome.err, Contains(message));
}

TEST_CASE_METHOD(CostProject,
                 "a profile counts loops as they ran, by the slowest thread of a wavefront") {
  const double none = bundles("count", "n=zeros:64");
  CHECK(bundles("count", "n=fill:10:64") == none + 10 * 2);
  CHECK(bundles("count", "n=iota:64") == none + 63 * 2);
  CHECK(bundles("count", "n=iota:128") == 2 * none + (63 + 127) * 2);
}

TEST_CASE_METHOD(CostProject, "a wavefront that diverges pays for both arms") {
  const double first = bundles("either", "a=ones:64"), second = bundles("either", "a=fill:-1:64");
  CHECK(second >= first + 2);
  const double test = 1;
  CHECK(bundles("either", "a=" + literal_of(64, [](unsigned i) { return i == 9 ? 1 : -1; })) ==
        first + second - test);
  CHECK(bundles("either", "a=" + literal_of(128, [](unsigned i) { return i < 64 ? 1 : -1; })) ==
        first + second);
}

TEST_CASE_METHOD(CostProject, "a large launch is sampled, the same way every time") {
  const Json once = profile({"call", "k.br", "count", "n=iota:512", "r=r.npy", "--threads", "1"});
  CHECK(once["kernels"][0]["sampled"] == false);
  const std::vector<std::string> words{"call", "k.br", "count", "n=random:512x512", "r=r.npy"};
  const Json kernel = profile(words)["kernels"][0];
  CHECK(kernel["sampled"] == true);
  CHECK(kernel == profile(words)["kernels"][0]);
  // Of 64 numbers from 0 to 255, the largest is about 252 on average.
  CHECK(std::abs(kernel["bundles"].get<double>() / 4096 - 2 * 252) < 10);
}

TEST_CASE_METHOD(CostProject, "a profile has each kernel's launches, the transfers and the lines") {
  write("main.br", R"(kernel void twice(float4 a<>, out float4 r<>) {
        r = a + a; }
      reduce void sum(float4 a<>, reduce float4 r<>) { r += a; }
      int main(void) {
        static float4 data[64][128]; float4 total; float4 a<64, 128>; float4 b<64, 128>; int i;
        streamRead(a, data);
        for (i = 0; i < 3; i++) twice(a, b);
        sum(b, total);
        streamWrite(b, data);
        return 0;
      })");
  const Json report = profile({"run", "main.br", "--host", GENERATE("interp", "native")});
  constexpr int elements = 64 * 128;
  const Json &twice = report["kernels"][0], &sum = report["kernels"][1];
  CHECK(twice["kernel"] == "twice");
  CHECK(twice["launches"] == 3);
  CHECK(twice["instances"] == 3 * elements);
  CHECK(twice["bundles"] == 3 * elements / 64);
  CHECK(twice["bytes"] == 3 * elements * 32);
  CHECK(twice["bottleneck"] == "memory");
  CHECK(std::round(twice["seconds"].get<double>() * 115.2e9) == 3 * elements * 32);
  CHECK(sum["launches"] == 1);
  CHECK(sum["instances"] == 2048 + 512 + 128 + 32 + 8 + 2 + 1);
  CHECK(report["transfers"][0]["bytes"] == elements * 16);
  CHECK(report["lines"].size() >= 2);
}

TEST_CASE_METHOD(CostProject, "IL is analyzed, listed and profiled by its own lines") {
  write("s.il", R"(il_ps_2_0
    dcl_input_position_interp(linear_noperspective) v0.xy__
    dcl_resource_id(0)_type(2d,unnorm)_fmtx(float)_fmty(float)_fmtz(float)_fmtw(float)
    dcl_output_generic o0
    sample_resource(0)_sampler(0) r0, v0
    whileloop
      breakc_relop(le) r0.x, r0.0
      sub r0.x, r0, r0.1
    endloop
    mov o0, r0
    end)");
  CHECK(analyze({"s.il"})[0]["loops"][0]["line"] == 6);
  CHECK_THAT(run({"brooksim", "show", "s.il", "--as", "isa"}).out,
             Contains("PRED_SETGE") && Contains("LOOP_END") && Contains("not from AMD's compiler"));
  const Json report = profile({"call", "s.il", "main", "i0:float=3,7,5"});
  CHECK(report["kernels"][0]["bundles"] == 8 + 7);
  CHECK(report["lines"][0]["line"] == 7);
}

} // namespace
} // namespace brooksim
