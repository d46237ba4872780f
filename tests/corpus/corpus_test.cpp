// Runs the programs of the corpus through the `brooksim` command: one test case for each program
// and engine, named as in "language/vectors/swizzles:sim" and tagged with the engine.
//
// Run it from the root of the repository. If BROOKSIM_TEST_DEVICE names an OpenCL device, the gpu
// cases run there, and `diff` also compares each of their launches with `sim`.

#include "base/process.h"
#include "session/installation.h"
#include "tests/corpus/expectation.h"
#include "tests/support/catch.h"

namespace brooksim::test {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

Outcome run(const fs::path& program, const Expectation& expected, const std::string& command,
            const Words& engine_options) {
  Words words{find_installation().bin / "brooksim", command, program.filename()};
  for (const Words& more : {expected.sources, engine_options, expected.options})
    words.insert(words.end(), more.begin(), more.end());
  if (!expected.arguments.empty()) {
    words.emplace_back("--");
    words.insert(words.end(), expected.arguments.begin(), expected.arguments.end());
  }
  return run_process({words, expected.environment, program.parent_path(), expected.input,
                      /*capture_out=*/true, /*capture_err=*/true});
}

/// The ways in which a program is run on an engine.
std::vector<Words> configurations(const std::string& engine) {
  std::vector<Words> result{{}};
  if (engine == "check")
    return result;
  if (engine == "sim") {
    result = {{"--threads", "1"}, {"--threads", "5"}};
  } else if (engine == "gpu") {
    const char* device = std::getenv("BROOKSIM_TEST_DEVICE");
    result = {{"--device", device ? device : "cpu"}};
  }
  for (Words& options : result)
    options.insert(options.end(), {"--engine", engine, "--timeout", "120"});
  return result;
}

class Case : public Catch::ITestInvoker {
public:
  Case(fs::path program, Expectation expected, std::string engine)
      : program_(std::move(program)), expected_(std::move(expected)), engine_(std::move(engine)) {}

  void invoke() const override {
    for (const Words& options : configurations(engine_)) {
      const Outcome outcome = run(program_, expected_, expected_.command, options);
      INFO("stderr:\n" << outcome.err);
      CHECK_THAT(mismatches(expected_, outcome.err), Catch::Equals(Words{}));
      CHECK(outcome.out == expected_.out);
      CHECK(outcome.status == expected_.status);
    }
    if (const char* device = std::getenv("BROOKSIM_TEST_DEVICE"); device && engine_ == "gpu")
      compare_with_sim(device);
  }

private:
  void compare_with_sim(const std::string& device) const {
    const Outcome outcome =
        run(program_, expected_, "diff", {"--device", device, "--timeout", "120"});
    INFO("stderr:\n" << outcome.err);
    const bool nothing_to_compare =
        expected_.status != 0 || outcome.err.find("launched no kernel") != std::string::npos;
    CHECK((outcome.status == 0 || (outcome.status == 2 && nothing_to_compare)));
  }
  fs::path program_;
  Expectation expected_;
  std::string engine_;
};

/// Elsewhere, a C or C++ file is a part of some `.br` file's program.
bool is_program(const fs::path& file) {
  const bool stands_alone =
      file.parent_path() == "corpus/cal" || file.parent_path() == "corpus/examples";
  return file.extension() == ".br" ||
         (stands_alone && (file.extension() == ".c" || file.extension() == ".cpp"));
}

void add_cases(const fs::path& program) {
  const std::optional<Expectation> expected = read_expectation(program);
  if (!expected)
    return;
  const fs::path name = program.lexically_relative("corpus").replace_extension();
  for (const std::string& engine :
       expected->command == "check" ? Words{"check"} : expected->engines)
    add_test_case(name.string() + ":" + engine, "[" + engine + "]",
                  std::make_unique<Case>(program, *expected, engine));
}

const bool found_programs = [] {
  std::vector<fs::path> programs;
  for (const char* folder : {"cal", "examples", "language", "native", "sanitize"})
    if (const fs::path path = fs::path("corpus") / folder; exists(path))
      for (const fs::path& file : fs::recursive_directory_iterator(path))
        if (is_program(file))
          programs.push_back(file);
  std::ranges::sort(programs);
  std::ranges::for_each(programs, add_cases);
  return !programs.empty();
}();

TEST_CASE("the corpus is in the working directory", "[check][sim][interp][gpu]") {
  CHECK(found_programs);
}

TEST_CASE("a diagnostic must be marked, on its line", "[check]") {
  const Expectation expected{.messages = {{"a.br", 3, "error", "no pointers"}}};
  CHECK(mismatches(expected, "dir/a.br:3:7: error: kernels have no pointers\n").empty());
  CHECK(mismatches(expected, "").size() == 1);
  CHECK(mismatches(expected, "a.br:4:7: error: kernels have no pointers\n").size() == 2);
  CHECK(mismatches({}, "brooksim: warning: look out\n").size() == 1);
}

} // namespace
} // namespace brooksim::test
