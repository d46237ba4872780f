// `brooksim run` on programs that need the compiler: its cache, and libbrook's part in a run.
// The API itself is tested by the programs of corpus/native.
#include "tests/support/project.h"

#include <csignal>
#include <future>

using namespace brooksim;
using Catch::Contains;
namespace fs = std::filesystem;

namespace {

constexpr const char* returns_value = "#include \"value.h\"\nint main(void) { return VALUE; }\n";

std::vector<fs::path> cached_files(const Project& project) {
  std::vector<fs::path> files;
  for (const auto& entry : fs::recursive_directory_iterator(project.root / "a cache"))
    if (entry.is_regular_file())
      files.push_back(entry.path());
  return files;
}

/// What the script prints.
std::string in_shell(const Project& project, const std::string& script) {
  return run_process({{"sh", "-c", "PATH=$0:$PATH; " + script, find_installation().bin},
                      project.environment,
                      project.folder,
                      "",
                      true,
                      true})
      .out;
}

} // namespace

TEST_CASE("the cache follows the contents of headers") {
  const Project project;
  project.write("main.c", returns_value);
  project.write("inc/value.h", "#define NAME \"computed.h\"\n#include NAME\n");
  project.write("inc/computed.h", "#define VALUE 1\n");
  const auto run = [&] { return project.run({"brooksim", "run", "main.c", "-I", "inc"}); };
  const auto last_change = [&] {
    fs::file_time_type last = fs::file_time_type::min();
    for (const fs::path& file : cached_files(project))
      last = std::max(last, last_write_time(file));
    return last;
  };
  CHECK(run().status == 1);
  const fs::file_time_type built = last_change();
  CHECK(run().status == 1);
  CHECK((last_change() == built));

  const fs::path header = project.folder / "inc/computed.h";
  const fs::file_time_type time = last_write_time(header);
  project.write("inc/computed.h", "#define VALUE 2\n"); // Of the same size, and as old.
  last_write_time(header, time);
  CHECK(run().status == 2);

  project.write("value.h", "#define VALUE 3\n"); // It hides the other.
  CHECK(run().status == 3);
  fs::remove(project.folder / "value.h");
  CHECK(run().status == 2);
  project.write("value.h", "#define VALUE 4\n");
  CHECK(run().status == 4);
  CHECK(project.files().size() == 4);
}

TEST_CASE("parallel runs share a cache, and damage to it is mended") {
  const Project project;
  project.write("main.c", returns_value);
  project.write("Value.H", "#define VALUE 7\n"); // So that the cache holds a stand-in too.
  const auto run = [&] { return project.run({"brooksim", "run", "main.c"}).status; };
  std::array runs{std::async(std::launch::async, run), std::async(std::launch::async, run),
                  std::async(std::launch::async, run)};
  for (std::future<int>& status : runs)
    CHECK(status.get() == 7);

  const std::vector<fs::path> files = cached_files(project);
  CHECK(files.size() >= 5);
  for (const fs::path& file : files) {
    CAPTURE(file);
    fs::resize_file(file, fs::file_size(file) / 2);
    CHECK(run() == 7);
  }
}

TEST_CASE("a full disk stops a build, and spoils nothing") {
  const Project project;
  project.write("main.c", "int main(void) { return 7; }\n");
  // Writes fail as on a full disk: first for the sources that we generate, then for the compiler's.
  for (const std::string blocks : {"0", "1", "16"})
    CHECK_THAT(in_shell(project, "trap '' XFSZ; (ulimit -f " + blocks +
                                     "; brooksim run main.c; echo status $?) 2>&1 | cat"),
               Contains("error: ") && Contains("status 125"));
  CHECK(project.run({"brooksim", "run", "main.c"}).status == 7);
}

TEST_CASE("a compiled program that ends badly says where") {
  Project project;
  project.write("main.cpp", R"(#include <brook/Stream.h>
#include <signal.h>
#include <unistd.h>
static void spin() { for (volatile int i = 0;; i = i + 1) {} }
static struct Early { Early() { if (getenv("EARLY")) spin(); } } early;
int main(int, char** argv) {
  unsigned sizes[] = {8192, 2048};
  printf("started\n");
  if (*argv[1] == 'a') abort();
  if (*argv[1] == 'i') { kill(getppid(), SIGTERM); spin(); }
  brook::Stream<float4>(2, sizes).read(sizes);
})");
  Outcome outcome = project.run({"brooksim", "run", "main.cpp", "--", "abort"});
  CHECK(outcome.status == 128 + SIGABRT);
  CHECK(outcome.out == "started\n");
  CHECK_THAT(outcome.err, Contains("main.cpp:9:3: error: the program was ended by signal 6"));

  outcome = project.run({"brooksim", "run", "main.cpp", "--", "read"});
  CHECK(outcome.status == 125);
  CHECK_THAT(outcome.err, Contains("main.cpp:11:3: error: the host's array does not hold"));

  // It dies with `brooksim`, or else `cat` would wait until it timed out.
  CHECK_THAT(in_shell(project, "brooksim run main.cpp --timeout 20 -- interrupt 2>&1 | cat"),
             !Contains("timed out"));

  project.environment["EARLY"] = "1";
  outcome = project.run({"brooksim", "run", "main.cpp", "--timeout", "0.2", "--", "never"});
  CHECK(outcome.status == 124);
  CHECK_THAT(outcome.err, Contains("main.cpp:4:1: note: its main thread was here") &&
                              Contains("main.cpp:5:1: note: called from here"));
}

TEST_CASE("a build that fails says why") {
  Project project;
  project.write("k.br", "kernel void k(out float a<>) {\n  a = 1.0f;\n}\nint main() { k(4); }\n");
  Outcome outcome = project.run({"brooksim", "run", "k.br", "--host", "native"});
  CHECK(outcome.status == 125);
  CHECK_THAT(outcome.err, Contains("k.br:4:"));

  project.environment["CXX"] = "no-such-compiler";
  outcome = project.run({"brooksim", "run", "k.br", "--host", "native"});
  CHECK(outcome.status == 125);
  CHECK_THAT(outcome.err, Contains("'no-such-compiler' cannot be run"));
}

TEST_CASE("a missing header is named as it was spelt, at its line") {
  const Project project;
  const std::string file = GENERATE("main.c", "k.br");
  project.write(file, "#include <Sys\\Time.H>\n#include \"Inc\\Gone.H\"\nint main() {}\n");
  CHECK_THAT(project.run({"brooksim", "run", file, "--host", "native"}).err,
             Catch::StartsWith(file + ":2:") && Contains("Inc\\Gone.H"));
}

TEST_CASE("a kernel that the host declares itself is reported at its call") {
  const Project project;
  project.write("k.br", "kernel void k(float c, out float a<>) { a = c; }");
  project.write("main.cpp", R"(#include <brook/Stream.h>
void k(const float c, brook::stream a);
int main() {
  brook::stream a = brook::stream::create<float>(4);
  k(1, a);
  k(2, a.domain(0, 2));
})");
  const Outcome outcome = project.run({"brooksim", "run", "k.br", "main.cpp", "--explain"});
  CHECK(outcome.status == 0);
  CHECK_THAT(outcome.err, Contains("main.cpp:5:") && Contains("main.cpp:6:"));
}

TEST_CASE("libbrook serves a C++ host as the interpreter is served") {
  Project project;
  const std::string kernels = "k \"1\"; $(x).br";
  project.write(kernels, "\xef\xbb\xbf// caf\xe9\r\n"
                         "kernel void halve(double a<>, out double b<>) { b = a * 0.5; }\r\n"
                         "kernel void third(float a<>, out float b<>) { b = a * 0.333333343f; }\r\n"
                         "#include <fenv.h>\r\n"
                         "static struct Last { ~Last() { printf(\"last\\n\"); } } last;\r\n"
                         "int main(int argc, char** argv) {\r\n"
                         "  float a<1>, b<1>, unwritten<1>, x = 5;\r\n"
                         "  fesetround(FE_DOWNWARD);\r\n"
                         "  streamRead(a, &x);\r\n"
                         "  third(*argv[1] == 'u' ? unwritten : a, b);\r\n"
                         "  streamWrite(b, &x);\r\n"
                         "  printf(\"%a %d\\n\", x, fegetround() == FE_DOWNWARD);\r\n"
                         "  return 3;\r\n"
                         "}");
  const auto run = [&](std::vector<std::string> words) {
    words.insert(words.begin(), {"brooksim", "run", kernels, "--host", "native"});
    return project.run(words);
  };

  // 5 * 0x1.555556p-2 is 0x1.aaaaab8p+0, which the host's mode would round down.
  Outcome outcome = run({"--", "plain"});
  CHECK(outcome.status == 3);
  CHECK(outcome.out == "0x1.aaaaacp+0 1\nlast\n");

  outcome = run({"--sanitize", "--", "unwritten"});
  CHECK(outcome.status == 123);
  CHECK_THAT(outcome.out, Catch::EndsWith("last\n"));
  CHECK_THAT(outcome.err, Contains(kernels + ":3:") && Contains("'unwritten'"));

  CHECK_THAT(run({"--explain", "--", "plain"}).err, Contains(kernels + ":10:"));
}

TEST_CASE("what an earlier build left behind is not believed") {
  const Project project;
  project.write("k.br", "kernel void k(out int a<>) { a = 9; }");
  project.write("brookgenfiles/k.h", "#ifndef _K_AUTO_GENERATED_H_\n#define _K_AUTO_GENERATED_H_\n"
                                     "#error stale\n#endif\n");
  project.write("k.cpp", "// Generated by BRCC\n#error stale\n");
  project.write("main.cpp", "#include \"brookgenfiles/k.h\"\n"
                            "int main() { unsigned n = 1; brook::Stream<int> s(1, &n);\n"
                            "  k(s); s.write(&n); return n; }\n");
  CHECK(project.run({"brooksim", "run", "k.br", "k.cpp", "main.cpp"}).status == 9);
}

TEST_CASE("a child gets its input, and its end is told truly") {
  const std::string text(1 << 20, 'x'); // More than a pipe would hold.
  CHECK(run_process({.arguments = {"cat"}, .input = text, .capture_out = true}).out == text);
  const Outcome killed = run_process({{"sh", "-c", "kill -TERM $$"}});
  CHECK(killed.signal == 15);
  CHECK(killed.status == 143);
  CHECK_THROWS_WITH(run_process({{"no-such-program"}}), Contains("cannot run 'no-such-program'"));
}
