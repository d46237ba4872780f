// What all the commands share: help, wrong usage, and stopping a program that does not end.

#include "tests/support/project.h"

#include <nlohmann/json.hpp>

#include <csignal>

namespace brooksim {
namespace {

using Catch::Contains;

TEST_CASE_METHOD(Project, "each command's help has an example") {
  for (const char* command : {"run", "call", "check", "show", "diff", "repro", "devices"}) {
    const Outcome outcome = run({"brooksim", command, "--help"});
    CHECK(outcome.status == 0);
    CHECK_THAT(outcome.out, Contains(std::string("Examples:\n  brooksim ") + command));
  }
}

TEST_CASE_METHOD(Project, "every option is in the manual") {
  const std::string manual = read_file("docs/command-line.md");
  for (const char* command : {"run", "call", "check", "show", "diff", "repro", "devices"}) {
    const std::string help = run({"brooksim", command, "--help"}).out;
    for (std::size_t at = 0; (at = help.find("\n  -", at)) != std::string::npos;) {
      at += 3;
      CHECK_THAT(manual, Contains("`" + help.substr(at, help.find_first_of(" ,{", at) - at)));
    }
  }
}

TEST_CASE_METHOD(Project, "wrong usage gives each command's own status for failure") {
  CHECK(run({"brooksim", "run", "gone.br"}).status == 125);
  CHECK(run({"brooksim", "check", "gone.br"}).status == 1);
  CHECK(run({"brooksim", "diff", "gone.br", "--engines", "sim,interp"}).status == 2);
  const Outcome outcome = run({"brooksim", "run", "a.br", "--chip", "rv870"});
  CHECK(outcome.status == 125);
  CHECK_THAT(outcome.err, Contains("'rv870' is not one of rv770|"));
}

TEST_CASE_METHOD(Project, "check and devices give JSON") {
  write("bad.br", "kernel void k(out float r<>) {\n  r = missing;\n}\n");
  const Outcome outcome = run({"brooksim", "check", "bad.br", "--json"});
  CHECK(outcome.status == 1);
  const auto error = nlohmann::json::parse(outcome.out).at("diagnostics").at(0);
  CHECK(error["severity"] == "error");
  CHECK(error["line"] == 2);
  CHECK(error["column"] == 7);
  const auto devices = nlohmann::json::parse(run({"brooksim", "devices", "--json"}).out);
  CHECK(devices["chips"][0]["name"] == "rv770");
}

struct Endless : Project {
  Endless() {
    write("endless.br",
          "#include <stdio.h>\n"
          "kernel void spin(float step, out float r<>) { while (r < 1.0f) r += step; }\n"
          "int main(int argc, char** argv) {\n"
          "  float r<4>;\n"
          "  puts(\"started\");\n"
          "  while (argc > 1) {}\n"
          "  spin(0.0f, r);\n"
          "}\n");
  }
};

TEST_CASE_METHOD(Endless, "--timeout says where the program was, and keeps what it printed") {
  const Outcome host = run({"brooksim", "run", "endless.br", "--timeout", "0.5", "--", "loop"});
  CHECK(host.status == 124);
  CHECK(host.out == "started\n");
  CHECK_THAT(host.err, Contains("endless.br:6:") && Contains("host code"));
  for (const char* engine : {"sim", "interp"}) {
    const Outcome kernel =
        run({"brooksim", "run", "endless.br", "--timeout", "0.5", "--engine", engine});
    CHECK(kernel.status == 124);
    CHECK_THAT(kernel.err,
               Contains("endless.br:2:") && Contains("kernel 'spin'") && Contains("endless.br:7:"));
  }
}

TEST_CASE_METHOD(Endless, "Ctrl-C stops an endless kernel") {
  const Outcome outcome =
      run_process({{"timeout", "--preserve-status", "--signal=INT", "--kill-after=20", "0.5",
                    find_installation().bin / "brooksim", "run", "endless.br"},
                   environment,
                   folder,
                   "",
                   true});
  CHECK(outcome.status == 128 + SIGINT);
}

TEST_CASE_METHOD(Endless, "a long run shows its progress on a terminal") {
  environment["BROOKSIM"] = find_installation().bin / "brooksim";
  const Outcome outcome = run_process(
      {{"script", "--quiet", "--command", R"("$BROOKSIM" run endless.br --timeout 3)", "/dev/null"},
       environment,
       folder,
       "",
       true});
  CHECK_THAT(outcome.out, Contains(" s, launch 1: spin]"));
}

TEST_CASE_METHOD(Project, "output that a full disk loses is an error") {
  write("k.br", "kernel void k(out float r<>) { r = 1.0f; }");
  const Outcome outcome = run_process(
      {{"sh", "-c", R"("$0" call k.br k r=4 >/dev/full)", find_installation().bin / "brooksim"},
       environment,
       folder,
       "",
       true,
       true});
  CHECK(outcome.status == 125);
  CHECK_THAT(outcome.err, Contains("No space left on device"));
}

TEST_CASE_METHOD(Project, "a report that cannot be written is a failure of its command") {
  write("k.br", "#include <stdio.h>\n"
                "kernel void k(out float r<>) { r = 1.0f; }\n"
                "int main() { float r<4>; k(r); puts(\"1\"); return 0; }");
  write("card.txt", "1");
  const auto [command, stream, status] = GENERATE(table<std::string, std::string, int>({
      {"brooksim --version", "1", 2},
      {"brooksim check --help", "1", 1},
      {"brooksim check k.br --json", "1", 1},
      {"brooksim devices", "1", 1},
      {"brooksim repro", "1", 2},
      {"brooksim call k.br k r=4 --engine interp --json", "1", 125},
      {"brooksim run k.br --engine interp", "1", 125},
      {"brooksim run k.br --engine interp --explain", "2", 125},
      {"brooksim diff k.br --engines interp,interp --json", "1", 2},
      {"brooksim diff k.br --engines interp,interp", "2", 2},
      {"brooksim diff k.br --engine interp --against card.txt --json", "1", 2},
      {"brooksim diff k.br --engine interp --against card.txt", "2", 2},
      {"brcc --version", "1", 1},
  }));
  const auto run_with = [&, command = command](const std::string& redirection) {
    return run_process(
        {{"sh", "-c", "\"$0\"/" + command + " " + redirection, find_installation().bin},
         environment,
         folder,
         "",
         true,
         true});
  };
  CAPTURE(command);
  CHECK(run_with("").status == 0);
  for (const char* nowhere : {">/dev/full", ">&-"}) {
    const Outcome outcome = run_with(stream + nowhere);
    CHECK(outcome.status == status);
    if (stream == "1")
      CHECK_THAT(outcome.err, Contains("cannot write"));
  }
}

TEST_CASE_METHOD(Project, "an unknown command is called that") {
  const Outcome outcome = run({"brooksim", "rnu", "a.br", "--help"});
  CHECK(outcome.status == 2);
  CHECK_THAT(outcome.err, Contains("unknown command 'rnu'") && Contains("run, call, check"));
  CHECK_THAT(run({"brooksim", "a.br"}).err, Contains("brooksim run a.br"));
}

} // namespace
} // namespace brooksim
