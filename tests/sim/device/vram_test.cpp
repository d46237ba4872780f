// `--vram` as a user meets it, and its file.

#include "base/diagnostic.h"
#include "sim/device/vram_file.h"
#include "tests/support/project.h"

namespace brooksim {
namespace {

using Catch::Contains;

/// Prints what a new stream holds, and leaves its argument there.
constexpr const char* successor = R"(
#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv) {
  int cells[2];
  int s<2>;
  s.finish();
  streamWrite(s, cells);
  printf("%d\n", cells[1]);
  cells[1] = atoi(argv[1]);
  streamRead(s, cells);
  return 0;
})";

struct CardProject : Project {
  CardProject() { write("p.br", successor); }

  Outcome leave(const std::string& value, std::vector<std::string> options = {"--vram", "a card"}) {
    options.insert(options.begin(), {"brooksim", "run", "p.br", "--engine", "interp"});
    options.insert(options.end(), {"--", value});
    return run(options);
  }
};

TEST_CASE_METHOD(CardProject, "--vram keeps memory from one run to the next") {
  CHECK(leave("5").out == "0\n");
  CHECK(leave("6").out == "5\n");
  CHECK(leave("7", {}).out == "0\n");
  CHECK(leave("8", {"--vram", "a card", "--vram-place", "4096"}).out == "0\n");

  const Outcome explained = leave("9", {"--vram", "a card", "--explain"});
  CHECK(explained.out == "6\n");
  CHECK_THAT(explained.err, Contains("lies at address 0 and starts with the bytes of stream 's' "
                                     "(int, 2) in an earlier run"));
  CHECK(files() == std::set<std::string>{"a card", "p.br"});
}

TEST_CASE_METHOD(Project, "a --vram file of version 1 means what it meant, also once saved anew") {
  const std::filesystem::path stored = STORED_FILES;
  write("old", read_file(stored / "version1.vram"));
  const auto in_place = [&](const char* file) {
    return run({"brooksim", "run", stored / "counting.br", "--engine", "interp", "--vram", file})
        .out;
  };
  CHECK(in_place("old") == "8192\n");
  CHECK(in_place("old") == "8192\n");
  CHECK(in_place("new") == "0\n");
  CHECK(in_place("new") == "8192\n");
  CHECK((load_vram(folder / "old").pages == load_vram(stored / "version1.vram").pages));
  CHECK((load_vram(folder / "old").pages != load_vram(folder / "new").pages));
}

TEST_CASE_METHOD(CardProject, "a damaged --vram file is refused before the run, and kept") {
  leave("5");
  const std::string sound = read("a card");
  std::string flipped = sound;
  flipped[sound.size() / 2] = 1;
  for (const auto& [contents, cause] : {std::pair{sound.substr(0, 200), "it is cut short"},
                                        {flipped, "its checksum does not match"},
                                        {successor, "it was not written by --vram"}}) {
    write("a card", contents);
    const Outcome outcome = leave("6");
    CHECK(outcome.status == 125);
    CHECK(outcome.out.empty());
    CHECK_THAT(outcome.err, Contains("cannot use 'a card' as video memory") && Contains(cause));
    CHECK(read("a card") == contents);
  }
}

TEST_CASE_METHOD(CardProject, "a --vram file that could not be saved is refused before the run") {
  for (const auto& [options, cause] :
       {std::pair<std::vector<std::string>, std::string>{{"--vram", "no/card"}, "its folder"},
        {{"--vram", "."}, "it is not a plain file"},
        {{"--vram-place", "0"}, "add --vram FILE"},
        {{"--vram", "v", "--vram-place", "1099511627776"}, "past the end of video memory"}}) {
    const Outcome outcome = leave("5", options);
    CHECK(outcome.status == 125);
    CHECK(outcome.out.empty());
    CHECK_THAT(outcome.err, Contains(cause));
  }
}

TEST_CASE_METHOD(CardProject, "a full disk leaves the old --vram file whole") {
  leave("5");
  const std::string before = read("a card");
  // Writes past a limit on file size fail part-way, as they do on a full disk.
  const Outcome outcome = run_process({{"sh", "-c", R"(trap '' XFSZ; ulimit -f 2; exec "$@")", "sh",
                                        find_installation().bin / "brooksim", "run", "p.br",
                                        "--engine", "interp", "--vram", "a card", "--", "6"},
                                       environment,
                                       folder,
                                       "",
                                       true,
                                       true});
  CHECK(outcome.status == 125);
  CHECK(outcome.out == "5\n");
  CHECK_THAT(outcome.err, Contains("cannot write") && Contains("a card"));
  CHECK(read("a card") == before);
  CHECK(files() == std::set<std::string>{"a card", "p.br"});
}

TEST_CASE("a --vram file with any byte changed, missing or added is refused") {
  VideoMemory memory;
  memory.write(5000, std::as_bytes(std::span("stale")), "stream 'a'");
  const std::string file = encode_vram(memory);
  const VideoMemory decoded = decode_vram(file, "f");
  CHECK((decoded.pages == memory.pages));
  CHECK(decoded.tenants_of(5002, 1) == "stream 'a' in an earlier run");

  for (std::size_t at = 0; at < file.size(); at += at < 100 ? 1 : 23) {
    std::string changed = file;
    changed[at] = static_cast<char>(changed[at] ^ 0x40);
    CHECK_THROWS_AS(decode_vram(changed, "f"), Error);
    CHECK_THROWS_AS(decode_vram(file.substr(0, at), "f"), Error);
  }
  CHECK_THROWS_AS(decode_vram(file + '\n', "f"), Error);

  std::string later = file;
  later[8] = 3;
  CHECK_THROWS_WITH(decode_vram(later, "f"), Catch::Contains("it has format version 3"));
}

} // namespace
} // namespace brooksim
