// The cache of compiled kernels may save time, but must never change what a run does.

#include "sim/jit/compiler.h"
#include "tests/support/project.h"

#include <future>

namespace brooksim {
namespace {

namespace fs = std::filesystem;

class CachedProject : public Project {
public:
  CachedProject() { write_program("a * a"); }

  void write_program(const std::string& formula) const {
    write("p.br",
          "#include <stdio.h>\nkernel void f(int a<>, out int b<>) { b = " + formula + R"(; }
      int main(void) {
        int number = 7, a<1>, b<1>;
        streamRead(a, &number);
        f(a, b);
        streamWrite(b, &number);
        printf("%d", number);
        return 0;
      })");
  }

  /// All that a run shows.
  std::string shown() const {
    const Outcome outcome = run({"brooksim", "run", "p.br"});
    return outcome.out + outcome.err + (outcome.status == 0 ? "" : " and a failure");
  }

  std::vector<fs::path> objects() const {
    return {fs::directory_iterator(root / "a cache/brooksim/kernels"), fs::directory_iterator()};
  }
};

TEST_CASE_METHOD(CachedProject, "A kernel is compiled once, and again when it changes") {
  CHECK(shown() == "49");
  REQUIRE(objects().size() == 1);
  const fs::path object = objects()[0];
  const auto long_ago = last_write_time(object) - std::chrono::hours(1);
  last_write_time(object, long_ago);
  CHECK(shown() == "49");
  CHECK((last_write_time(object) == long_ago));

  write_program("a + a");
  CHECK(shown() == "14");
}

TEST_CASE_METHOD(CachedProject, "An object from another back end of ours is not used") {
  const std::string sources = content_hash(read_file("sim/jit/compiler.cpp")) +
                              content_hash(read_file("sim/jit/split_blocks.cpp"));
  CHECK(jit::back_end_digest() == sources);

  const auto compile_with = [&](std::string_view back_end) {
    jit::Compiler(jit::find_target(""), true, nullptr, back_end).compile({}, {});
    return objects().size();
  };
  const std::string usual_cache = cache_folder().parent_path();
  setenv("XDG_CACHE_HOME", environment["XDG_CACHE_HOME"].c_str(), 1);
  CHECK(compile_with("before a fix") == 1);
  CHECK(compile_with("before a fix") == 1);
  CHECK(compile_with("after it") == 2);
  setenv("XDG_CACHE_HOME", usual_cache.c_str(), 1);
}

TEST_CASE_METHOD(CachedProject, "A damaged object is compiled again") {
  write_program("a + a");
  CHECK(shown() == "14");
  const std::string another = read_file(objects().at(0));
  remove(objects().at(0));

  write_program("a * a");
  CHECK(shown() == "49");
  const fs::path object = objects().at(0);
  const std::string sound = read_file(object);
  std::string flipped = sound;
  flipped[100] ^= 1;
  for (const std::string& damaged : {std::string(), sound.substr(0, 200), flipped, another}) {
    write_file_atomically(object, damaged);
    CHECK(shown() == "49");
    CHECK((read_file(object) == sound));
  }
}

TEST_CASE_METHOD(CachedProject, "A run does without a cache that it cannot write") {
  CHECK(shown() == "49");
  const fs::path object = objects().at(0);
  remove(object);
  SECTION("the disk is full") { fs::create_symlink("/dev/full", object); }
  SECTION("a folder is in the way") { create_directory(object); }
  SECTION("the cache's place is a file") { environment["XDG_CACHE_HOME"] = folder / "p.br"; }
  CHECK(shown() == "49");
}

TEST_CASE_METHOD(CachedProject, "Parallel runs share the cache") {
  std::array<std::future<std::string>, 8> runs;
  for (auto& one : runs)
    one = std::async(std::launch::async, [this] { return shown(); });
  for (auto& one : runs)
    CHECK(one.get() == "49");
  CHECK(objects().size() == 1);
  CHECK(shown() == "49");
}

} // namespace
} // namespace brooksim
