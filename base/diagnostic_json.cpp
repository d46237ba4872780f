#include "base/diagnostic_json.h"

#include <nlohmann/json.hpp>

namespace brooksim {
namespace {

using Json = nlohmann::ordered_json;

Json located(const Location& location, const std::string& message) {
  if (!location.file)
    return {{"message", message}};
  return {{"file", location.file->path},
          {"line", location.line},
          {"column", location.column},
          {"message", message}};
}

} // namespace

Json to_json_object(const Diagnostic& diagnostic) {
  static constexpr std::array severities{"note", "warning", "error"};
  Json json = located(diagnostic.location, diagnostic.message);
  json["severity"] = severities.at(static_cast<std::size_t>(diagnostic.severity));
  json["hint"] = diagnostic.whole_hint();
  json["notes"] = Json::array();
  for (const Note& note : diagnostic.notes)
    json["notes"].push_back(located(note.location, note.message));
  return json;
}

std::string to_json_line(const Diagnostic& diagnostic) {
  Json json{{"format", "brooksim-diagnostic"}, {"version", 1}};
  json.update(to_json_object(diagnostic));
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

} // namespace brooksim
