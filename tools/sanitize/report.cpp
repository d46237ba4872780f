#include "tools/sanitize/report.h"

#include "tools/wording.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cstdio>

namespace brooksim {
namespace {

using Json = nlohmann::ordered_json;

constexpr int json_version = 1;

/// "kernel 'k', first at (3, 0), 25 times"
std::string circumstances(const Finding& finding) {
  std::string text;
  if (!finding.site.kernel.empty())
    text += fmt::format("kernel '{}', ", finding.site.kernel);
  if (finding.first.instance)
    text += fmt::format("first at {}, ", to_string(*finding.first.instance));
  return text + counted(finding.count, finding.first.unit);
}

void add_location(Json& object, const Location& location) {
  object["file"] = location.file ? Json(location.file->path) : Json();
  object["line"] = location.file ? Json(location.line) : Json();
  object["column"] = location.file ? Json(location.column) : Json();
}

Json to_json(const Finding& finding) {
  const Description& first = finding.first;
  Json object;
  object["kind"] = name(finding.site.problem);
  object["severity"] = first.severity == Severity::Error ? "error" : "note";
  object["kernel"] = finding.site.kernel.empty() ? Json() : Json(finding.site.kernel);
  add_location(object, finding.site.location);
  object["instance"] = first.instance ? Json(*first.instance) : Json();
  object["count"] = finding.count;
  object["unit"] = first.unit;
  object["message"] = first.message;
  object["hint"] = first.hint;
  object["notes"] = Json::array();
  for (const Note& note : first.notes) {
    Json& entry = object["notes"].emplace_back();
    add_location(entry, note.location);
    entry["message"] = note.message;
  }
  return object;
}

} // namespace

void report_as_text(std::span<const Finding> findings) {
  for (const Finding& finding : findings) {
    const Description& first = finding.first;
    report(Diagnostic{first.severity, finding.site.location,
                      fmt::format("{} [{}]\n  {}", first.message, name(finding.site.problem),
                                  circumstances(finding)),
                      first.hint, first.notes});
  }
}

void report_as_json(std::span<const Finding> findings) {
  Json document;
  document["format"] = "brooksim-sanitize";
  document["version"] = json_version;
  document["findings"] = Json::array();
  for (const Finding& finding : findings)
    document["findings"].push_back(to_json(finding));
  std::fflush(stdout);
  fmt::print(stderr, "{}\n", document.dump(-1, ' ', false, Json::error_handler_t::replace));
}

} // namespace brooksim
