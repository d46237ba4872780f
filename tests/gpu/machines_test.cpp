// The `brooksim` command on machines that lack something: OpenCL, a GPU, doubles or memory.
#include "tests/support/project.h"

namespace brooksim {
namespace {

using Catch::Contains;

struct Machine : Project {
  Machine() {
    write("k.br", "kernel void narrow(out float4 a<>) { a = 1.0f; }\n"
                  "kernel void wide(out double a<>) { a = 1.0; }\n");
  }

  std::string refusal(const std::string& kernel, const std::string& shape) const {
    const Outcome outcome =
        run({"brooksim", "call", "k.br", kernel, "a=" + shape, "--engine", "gpu"});
    CHECK(outcome.status == 125);
    return outcome.err;
  }
};

TEST_CASE_METHOD(Machine, "without OpenCL, only the gpu engine is lost") {
  // The folder holds no driver, and an empty file that hides the library.
  write("libOpenCL.so.1", "");
  environment[GENERATE("LD_LIBRARY_PATH", "OCL_ICD_VENDORS")] = folder;
  CHECK_THAT(run({"brooksim", "devices"}).out, Contains("none"));
  CHECK(run({"brooksim", "diff", "k.br", "narrow", "a=4", "--engines", "sim,interp"}).status == 0);
  CHECK_THAT(refusal("narrow", "4"),
             Contains("no GPU") && Contains("--device cpu") && Contains("pocl-opencl-icd"));
}

TEST_CASE_METHOD(Machine, "without a GPU, the refusal names --device cpu") {
  environment["OCL_ICD_VENDORS"] = "pocl.icd";
  CHECK_THAT(refusal("narrow", "4"), Contains("no GPU") && Contains("'--device cpu' runs on"));
  CHECK(run({"brooksim", "diff", "k.br", "narrow", "a=4"}).status == 2);
}

TEST_CASE_METHOD(Machine, "a GPU without doubles, or out of memory, gives a clear error") {
  environment["LD_LIBRARY_PATH"] = POOR_DRIVER;
  CHECK_THAT(refusal("wide", "4"),
             Contains("k.br:2:") && Contains("kernel 'wide' uses doubles, which Poor does not"));
  CHECK_THAT(refusal("narrow", "4096"), Contains("out of memory"));
}

} // namespace
} // namespace brooksim
