// `brooksim show`. The manual's own example holds the notation.

#include "tests/support/project.h"

#include <sstream>

namespace brooksim {
namespace {

using Catch::Contains;

struct ShowProject : Project {
  ShowProject() {
    write("k.br", R"(
      #ifndef FACTOR
      #define FACTOR 2.0f
      #endif
      kernel void scale(float2 a<>, out float2 r<>) { r = a / FACTOR; }
      reduce void sum(float a<>, reduce float r<>) { r += a; }
      kernel void taps(float a[], out float r<>) { int i; for (i = 0; i < 3; i++) r += a[i]; }
      Attribute[GroupSize(64, 1, 1)] kernel void swap(float4 a<>, out float4 r[]) {
        shared float4 s[64]; int i = instanceInGroup().x; s[i] = a; syncGroup(); r[i] = s[i ^ 1] + a;
      }
      kernel float helper(float x) { return x; }
      kernel void broken(out float r<>) { r = missing; }
    )");
  }

  Outcome show(std::vector<std::string> words) const {
    words.insert(words.begin(), {"brooksim", "show", "k.br"});
    return run(words);
  }

  std::string text(const std::vector<std::string>& words) const {
    const Outcome outcome = show(words);
    INFO(outcome.err);
    CHECK(outcome.status == 0);
    return outcome.out;
  }

  std::string refusal(const std::vector<std::string>& words) const {
    const Outcome outcome = show(words);
    CHECK(outcome.status == 1);
    CHECK(outcome.out.empty());
    return outcome.err;
  }
};

TEST_CASE_METHOD(ShowProject, "show prints the tree after each pass") {
  const auto after = [&](const char* kernel, const char* pass) {
    return text({kernel, "--after", pass});
  };
  CHECK_THAT(after("scale", "lower"), Contains("= divide") && Contains("declare float $r.y"));
  CHECK_THAT(after("scale", "expand_intrinsics"),
             Contains("= quotient 1.0f") && !Contains("divide"));
  CHECK_THAT(after("scale", "simplify"), Contains(", 0.5f") && !Contains("canonicalize"));
  CHECK_THAT(after("scale", "defer_canonicalization"), Contains("= canonicalize"));
  CHECK(after("taps", "split_variables") == text({"taps", "--as", "ir"}));
  CHECK(after("taps", "split_variables") != after("taps", "defer_canonicalization"));
  CHECK_THAT(after("scale", "flatten_components"), Contains("input float @a"));
  CHECK_THAT(after("scale", "unroll_and_jam"), Contains("store @r.3"));
  CHECK_THAT(after("taps", "unroll_loops"), Contains("region #") && !Contains("loop #"));
  CHECK_THAT(after("swap", "split_variables"), !Contains("declare"));
  CHECK_THAT(after("swap", "separate_phases"), Contains("declare float"));
  CHECK_THAT(after("sum", "lower"), Contains("reduce sum {"));
  CHECK_THAT(after("sum", "fold_blocks"), Contains("gather float @a"));
  CHECK_THAT(after("sum", "fuse_passes"), Contains("input float4 @a"));
}

TEST_CASE_METHOD(ShowProject, "show takes the language options") {
  CHECK_THAT(text({"scale", "-D", "FACTOR=4.0f"}), Contains(", 0.25f"));
  write("k.br", "kernel void k(out float r<>) { r = 1; }");
  CHECK_THAT(text({"k"}), Contains("store @r = 1.0f"));
  CHECK_THAT(refusal({"k", "--sdk", "1.4"}), Contains("k.br:1:"));
}

TEST_CASE_METHOD(ShowProject, "show prints OpenCL C without OpenCL") {
  environment["OCL_ICD_VENDORS"] = folder;
  CHECK_THAT(text({"taps", "--as", "opencl"}),
             Contains("__kernel\nvoid run(") && Contains("= count_iterations("));
}

TEST_CASE_METHOD(ShowProject, "the OpenCL C has the source's names, and says how to call it") {
  write("k.br", "kernel void k(double gain, float2 pos<>, out float2 moved[]) {\n"
                "  float2 step = sqrt(pos) * (float)gain;\n"
                "  moved[instance().x] = step;\n"
                "}");
  CHECK_THAT(text({"k", "--as", "opencl"}),
             Contains("//   0  pos_m0: float2 pos, which is read\n") &&
                 Contains("//   2  moved_c1: a uint for each component") &&
                 Contains("First enqueue `claim`") && Contains("9..11    those of moved_m1\n") &&
                 Contains("12..13   the bits of gain, the low word first\n") &&
                 Contains("\n  // moved[instance().x] = step;  (k.br:3)\n") &&
                 Contains("as_double(upsample(w.at[13], w.at[12]))") && Contains("\n  step_v"));
  CHECK_THAT(text({"k", "--as", "opencl", "--arith", "native"}),
             Contains("step_y_a") && !Contains("flush_float") && !Contains("`claim`"));
}

TEST_CASE_METHOD(ShowProject, "no name or text of the user's becomes OpenCL's") {
  write("k.br", "kernel void k(float w, float M_PI<>, out float __global<>) {\n"
                "  float e = M_PI, _1 = 0.0f, local;\n"
                "  for (local = 0.0f; local < w; local++) _1 += \\\n"
                "    e;\n"
                "  __global = _1;\n"
                "}");
  std::istringstream lines(text({"k", "--as", "opencl"}));
  for (std::string line; std::getline(lines, line);)
    CHECK_FALSE(line.ends_with('\\'));
  for (const char* arithmetic : {"r700", "native"})
    CHECK_THAT(run({"brooksim", "call", "k.br", "k", "w=3", "M_PI=14", "--engine", "gpu",
                    "--device", "cpu", "--arith", arithmetic})
                   .out,
               Contains("\n42\n"));
}

TEST_CASE_METHOD(ShowProject, "show says why it has nothing to print") {
  CHECK_THAT(refusal({"helper"}), Contains("only another kernel can call it"));
  CHECK_THAT(refusal({"broken"}), Contains("'missing'"));
  CHECK_THAT(refusal({"scale", "--as", "ptx"}), Contains("ptx not in"));
  CHECK_THAT(refusal({"scale", "--after", "inline"}),
             Contains("no pass 'inline'") && Contains("simplify, "));
  CHECK_THAT(refusal({"scale", "--after", "fold_blocks"}), Contains("it needs a reduction"));
  CHECK_THAT(refusal({"scale", "--after", "unroll_loops"}), Contains("it needs a short loop"));
  CHECK_THAT(refusal({"scale", "--as", "opencl", "--after", "simplify"}),
             Contains("--after is for"));
  CHECK_THAT(refusal({"scale", "--translated"}), Contains("add --as il"));
  CHECK_THAT(refusal({"scale", "--arith", "native"}), Contains("add --as opencl"));

  write("k.br", "reduce void sum(float a<>, reduce float r<>) { r += a; }");
  CHECK_THAT(refusal({}), Contains("name the kernel to show"));
  CHECK_THAT(refusal({"sums"}), Contains("no kernel 'sums'") && Contains("kernel sum("));
}

} // namespace
} // namespace brooksim
