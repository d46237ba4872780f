// Runs a program of the corpus under a tool.
#pragma once

#include "base/process.h"
#include "session/installation.h"

#include <nlohmann/json.hpp>

#include <sstream>

namespace brooksim {

inline Outcome run(const std::filesystem::path& program, std::vector<std::string> options) {
  options.insert(options.begin(),
                 {find_installation().bin / "brooksim", "run", program.filename()});
  return run_process({options, {}, program.parent_path(), "", true, true});
}

/// Under `--json`, each line of stderr is one.
inline std::vector<nlohmann::json> objects(const Outcome& outcome) {
  std::vector<nlohmann::json> result;
  std::istringstream lines(outcome.err);
  for (std::string line; std::getline(lines, line);)
    result.push_back(nlohmann::json::parse(line));
  return result;
}

} // namespace brooksim
