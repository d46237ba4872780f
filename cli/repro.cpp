// `brooksim repro`: lists the cases, or replays them. repro/ reads, runs and reports one.

#include "cli/commands.h"
#include "cli/repro/report.h"
#include "session/installation.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace brooksim::cli {
namespace {

/// A case is named by its folder, by its manifest, or by the name of a folder on the shelf.
std::filesystem::path find_case(const std::filesystem::path& name,
                                const std::filesystem::path& shelf) {
  std::error_code error;
  if (name.filename() == repro::manifest_name)
    return name.has_parent_path() ? name.parent_path() : ".";
  for (const std::filesystem::path& folder : {name, shelf / name})
    if (exists(folder / repro::manifest_name, error))
      return folder;

  std::vector<std::string> names;
  for (const std::filesystem::path& folder : repro::find_cases(shelf))
    names.push_back(folder.filename());
  throw Error(fmt::format("'{}' is neither a case nor a folder with a {}", name.string(),
                          repro::manifest_name),
              fmt::format("the cases are {}", fmt::join(names, ", ")));
}

std::vector<repro::Case> read_cases(const std::vector<std::string>& names) {
  const std::filesystem::path shelf = find_installation().share / "forum";
  std::vector<repro::Case> cases;
  cases.reserve(names.size());
  for (const std::string& name : names)
    cases.push_back(repro::read_case(find_case(name, shelf)));
  if (names.empty())
    for (const std::filesystem::path& folder : repro::find_cases(shelf))
      cases.push_back(repro::read_case(folder));
  if (cases.empty())
    throw Error(fmt::format("there are no cases in '{}'", shelf.string()));
  return cases;
}

} // namespace

int reproduce(const ReproRequest& request) {
  const std::vector<repro::Case> cases = read_cases(request.cases);
  if (request.cases.empty() && !request.all) {
    fmt::print("{}", request.json ? list_json(cases) : list_text(cases));
    return 0;
  }

  std::vector<repro::CaseResult> results;
  for (const repro::Case& subject : cases) {
    results.push_back(replay(subject, request.engine_options));
    if (!request.json)
      fmt::print("{}{}", to_text(results.back()),
                 cases.size() > 1 ? fmt::format("\n{:=<80}\n", "") : "");
  }
  if (request.json)
    fmt::print("{}", to_json(results));
  else if (cases.size() > 1)
    fmt::print("{}", summary_text(results));
  return std::ranges::all_of(results, &repro::CaseResult::is_reproduced) ? 0 : 1;
}

} // namespace brooksim::cli
