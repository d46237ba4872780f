#include "cli/repro/report.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace brooksim::repro {
namespace {

using Json = nlohmann::ordered_json;

Json json_of(const Step& step) {
  return {{"command", step.words}, {"fitted_addresses", step.fitted_addresses}};
}

Json json_of(const RunResult& result) {
  const Run& run = result.run;
  Json json{{"title", run.title}, {"holds", result.holds()}, {"reported", run.is_reported}};
  json.update(json_of(run.step));
  if (!run.answer.empty())
    json["answer"] = run.answer;
  if (run.input)
    json["input_from"] = run.input->words;
  json["earlier"] = Json::array();
  for (const Step& step : run.earlier)
    json["earlier"].push_back(json_of(step));
  json["failed_earlier"] = result.failed_earlier ? Json(*result.failed_earlier + 1) : Json();
  json["wanted"] = {{"exit", run.exit},
                    {"output", run.output ? Json(*run.output) : Json()},
                    {"unexplained_lines", run.unexplained_lines}};
  json["simulated"] = {{"exit", result.outcome.status},
                       {"output", result.outcome.out},
                       {"stderr", result.outcome.err}};
  json["cells"] = result.cells();
  json["matching_cells"] = result.matching_cells();
  json["messages"] = Json::array();
  for (const auto& [wanted, simulated] : result.messages)
    json["messages"].push_back(
        {{"wanted", wanted}, {"simulated", simulated ? Json(*simulated) : Json()}});
  return json;
}

Json json_of(const std::vector<RunResult>& results) {
  Json json = Json::array();
  for (const RunResult& result : results)
    json.push_back(json_of(result));
  return json;
}

Json json_of(const Case& subject) {
  return {{"name", subject.name},       {"folder", subject.folder.string()},
          {"title", subject.title},     {"source", subject.source},
          {"profile", subject.profile}, {"observation", subject.observation},
          {"cause", subject.cause},     {"inferred", subject.inferred},
          {"fix", subject.fix}};
}

std::string document(const Json& body) {
  Json json{{"format", "brooksim-repro"}, {"version", 1}};
  json.update(body);
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

} // namespace

std::string to_json(std::span<const CaseResult> results) {
  Json cases = Json::array();
  for (const CaseResult& result : results) {
    Json& json = cases.emplace_back(json_of(result.subject));
    json["reproduced"] = result.is_reproduced();
    json["runs"] = json_of(result.runs);
    json["fixed"] = json_of(result.fixed);
    json["questions"] = json_of(result.questions);
  }
  return document(
      {{"reproduced", std::ranges::all_of(results, &CaseResult::is_reproduced)}, {"cases", cases}});
}

std::string list_json(std::span<const Case> cases) {
  Json list = Json::array();
  for (const Case& subject : cases)
    list.push_back(json_of(subject));
  return document({{"cases", list}});
}

} // namespace brooksim::repro
