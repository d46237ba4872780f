// What users made with an earlier release keeps working. README.md says what is frozen.

#include "tests/support/project.h"

#include <nlohmann/json.hpp>

#include <fmt/format.h>

#include <sstream>

namespace brooksim {
namespace {

using Catch::Contains;

struct FirstRelease : Project {
  FirstRelease() { copy("tests/release/0.1.0", folder, std::filesystem::copy_options::recursive); }

  /// The stdout of a script that must succeed.
  std::string output_of(const std::string& script) const {
    const Outcome outcome = run_script(script);
    INFO(script << '\n' << outcome.out << outcome.err);
    REQUIRE(outcome.status == 0);
    return outcome.out;
  }
};

TEST_CASE_METHOD(FirstRelease, "a program made with 0.1.0 runs on today's libbrook") {
  // The frozen headers come first, and so hide today's.
  output_of("build -Iinclude -Igenerated -Wl,--wrap=system program/main.cpp generated/kernels.cpp "
            "generated/strict.cpp -MD -MF headers.d");
  CHECK_THAT(read("headers.d"), Contains(" include/brook/Abi.h"));
  CHECK_THAT(output_of("objdump -p a.out | grep NEEDED"), Contains(" libbrook.so.1\n"));

  const std::string exported = output_of("nm -D --defined-only \"$LIB/libbrook.so.1\"");
  const std::string used = output_of("nm -D --undefined-only a.out");
  std::istringstream symbols(read("symbols.txt"));
  int count = 0;
  for (std::string name, version; symbols >> name >> version; ++count) {
    CHECK_THAT(exported, Contains(fmt::format(" T {}@@{}\n", name, version)));
    CHECK_THAT(used, Contains(fmt::format(" U {}@{}\n", name, version)));
  }
  CHECK(count > 0);

  write("keys.txt", "ab");
  for (const char* engine : {"sim", "interp"}) {
    environment["BROOKSIM_OPTIONS"] = std::string("--cards 2 --engine ") + engine;
    CHECK(output_of("./a.out <keys.txt") == read("program/main.out"));
  }
}

TEST_CASE_METHOD(FirstRelease, "a case.toml of 0.1.0 loads, and every key of it counts") {
  const auto report = nlohmann::json::parse(output_of("brooksim repro case --json"));
  const nlohmann::json& subject = report.at("cases").at(0);
  CHECK(subject.at("reproduced") == true);
  for (const std::string key : {"title", "source", "observation", "cause", "inferred", "fix"})
    CHECK(subject.at(key) == "The " + key);
  CHECK(subject.at("runs").at(0).at("reported") == true);
  CHECK(subject.at("runs").at(0).at("matching_cells") == 3);
  CHECK(subject.at("fixed").size() == 1);
}

/// Adds the path of each key, as in `.findings[].line`.
void add_keys(const nlohmann::json& json, const std::string& path, std::set<std::string>& keys) {
  if (json.is_primitive())
    return;
  for (const auto& item : json.items()) {
    const std::string inner = path + (json.is_array() ? "[]" : "." + item.key());
    keys.insert(inner);
    add_keys(item.value(), inner, keys);
  }
}

/// Those of a run of reports. A path starts with the report's `format`, and its `event` if any.
std::set<std::string> keys_in(const std::string& reports) {
  std::set<std::string> keys;
  std::istringstream stream(reports);
  for (nlohmann::json report; (stream >> std::ws).good() && stream >> report;)
    add_keys(report,
             report.at("format").get<std::string>() +
                 (report.contains("event") ? ":" + report.at("event").get<std::string>() : ""),
             keys);
  return keys;
}

TEST_CASE_METHOD(FirstRelease, "the JSON reports have the keys that they had in 0.1.0") {
  std::istringstream lines(read("reports/keys.txt"));
  std::string command;
  std::set<std::string> keys;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("$ ")) {
      command = line.substr(2);
      keys = keys_in(run_script("cd reports; " + command).out);
    } else if (!line.empty()) {
      CAPTURE(command, line);
      CHECK(keys.contains(line));
    }
  }
  CHECK_FALSE(command.empty());
}

} // namespace
} // namespace brooksim
