// The `brooksim` command on machines that lack something: OpenCL, a GPU, doubles, memory or
// a sound driver.
#include "tests/support/project.h"

#include <fmt/format.h>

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

/// By the poor driver's account. The first launch is the engine's probe, and the second the kernel.
unsigned long items_launched(const Outcome& outcome) {
  const std::string word = "launched ";
  const std::size_t second = outcome.err.find(word, outcome.err.find(word) + 1);
  REQUIRE(second != std::string::npos);
  return std::stoul(outcome.err.substr(second + word.size()));
}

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
  environment["OCL_ICD_VENDORS"] = "/etc/OpenCL/vendors/pocl.icd";
  CHECK_THAT(refusal("narrow", "4"), Contains("no GPU") && Contains("'--device cpu' runs on"));
  CHECK(run({"brooksim", "diff", "k.br", "narrow", "a=4"}).status == 2);
}

TEST_CASE_METHOD(Machine, "a GPU without doubles, or out of memory, gives a clear error") {
  environment["LD_LIBRARY_PATH"] = POOR_DRIVER;
  CHECK_THAT(refusal("wide", "4"),
             Contains("k.br:2:") && Contains("kernel 'wide' uses doubles, which Poor does not"));
  CHECK_THAT(refusal("narrow", "4096"), Contains("out of memory"));
}

TEST_CASE_METHOD(Machine, "a broken platform or device does not hide the others") {
  environment["LD_LIBRARY_PATH"] = POOR_DRIVER;
  environment["POOR_DRIVER_HAS_BROKEN_PARTS"] = "1";
  const Outcome listed = run({"brooksim", "devices"});
  CHECK(listed.status == 0);
  CHECK_THAT(listed.out, Contains("1  Poor") && !Contains("2  Poor"));
  CHECK_THAT(listed.err, Contains("skipping an OpenCL platform") && Contains("clGetDeviceIDs") &&
                             Contains("clGetDeviceInfo") && Contains("it is not available"));

  std::vector<std::string> call{"brooksim", "call", "k.br", "narrow", "a=4", "--engine", "gpu"};
  const Outcome any = run(call);
  CHECK(any.status == 0);
  CHECK_THAT(any.err, Contains("skipping Poor") && Contains("clCreateContext"));
  call.insert(call.end(), {"--device", "0"});
  CHECK(run(call).status == 125);
}

TEST_CASE_METHOD(Machine, "no kernel takes more than the device's 1,024 bytes of arguments") {
  environment["LD_LIBRARY_PATH"] = POOR_DRIVER;
  struct Row {
    const char* parameter; ///< Repeated, with its number.
    unsigned count;
  };
  const auto [parameter, count] =
      GENERATE(Row{"int p{}<>, ", 48}, Row{"int p{}<>, ", 50}, Row{"int p{}<>, ", 126},
               Row{"int p{}<>, ", 127}, Row{"int p{}<>, ", 128}, Row{"int p{}, ", 200});
  std::string parameters, sum = "0";
  std::vector<std::string> call{"brooksim", "call", "many.br", "k", "--engine", "gpu", "b=1"};
  for (unsigned i = 0; i < count; ++i) {
    parameters += fmt::format(fmt::runtime(parameter), i);
    sum += fmt::format(" + p{}", i);
    call.push_back(fmt::format("p{}=1", i));
  }
  write("many.br", "kernel void k(" + parameters + "out int b<>) { b = " + sum + "; }");
  const Outcome outcome = run(call);
  INFO(count << outcome.err);
  CHECK(outcome.status == 0);
  CHECK(items_launched(outcome) >= 1);
}

TEST_CASE_METHOD(Machine, "a thin stream launches less than twice its work") {
  environment["LD_LIBRARY_PATH"] = POOR_DRIVER;
  const std::string shape =
      GENERATE("6000, 1, 1", "6000, 1", "1, 6000, 1", "1000, 2, 3", "3000, 2");
  write("thin.br", "kernel void k(out float a<>) { a = 1.0f; }\n"
                   "int main(void) { float a<" +
                       shape + ">; k(a); return 0; }");
  const Outcome outcome = run({"brooksim", "run", "thin.br", "--engine", "gpu"});
  const unsigned long items = items_launched(outcome);
  CHECK(items >= 6000);
  CHECK(items < 2 * 6000);
}

TEST_CASE_METHOD(Machine, "a forked child runs or is refused, and never hangs") {
  write("fork.br", R"(#include <stdio.h>
    #include <stdlib.h>
    #include <sys/wait.h>
    #include <unistd.h>
    kernel void twice(float a<>, out float b<>) { b = a + a; }
    float cells[1024 * 1024];
    int doubled(float value) {
      float a<1024, 1024>, b<1024, 1024>;
      cells[1024 * 1024 - 1] = value;
      streamRead(a, cells);
      twice(a, b);
      streamWrite(b, cells);
      return (int)cells[1024 * 1024 - 1];
    }
    void in_child(float value) {
      int status;
      if (fork() == 0) {
        alarm(120);
        exit(value > 0 ? doubled(value) : 0);
      }
      wait(&status);
      printf("%d ", WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status));
      fflush(stdout);
    }
    int main(void) {
      in_child(1);
      doubled(2);
      in_child(3);
      in_child(0);
      printf("%d", doubled(4));
      return 0;
    })");
  const auto on = [&](const char* engine) {
    return run({"brooksim", "run", "fork.br", "--host", "native", "--engine", engine, "--device",
                "cpu", "--threads", "2", "--timeout", "300"});
  };
  CHECK(on("sim").out == "2 6 0 8");
  const Outcome outcome = on("gpu");
  CHECK(outcome.out == "125 125 0 8");
  CHECK_THAT(outcome.err, Contains("a forked process cannot use the gpu engine"));
}

} // namespace
} // namespace brooksim
