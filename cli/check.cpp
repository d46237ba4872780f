// `brooksim check`: everything that can be known without running.

#include "cli/commands.h"
#include "cli/load.h"
#include "interp/host/host.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace brooksim::cli {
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

Json as_json(const Diagnostic& diagnostic) {
  static constexpr std::array severities{"note", "warning", "error"};
  Json json = located(diagnostic.location, diagnostic.message);
  json["severity"] = severities.at(static_cast<std::size_t>(diagnostic.severity));
  json["hint"] = diagnostic.hint;
  json["notes"] = Json::array();
  for (const Note& note : diagnostic.notes)
    json["notes"].push_back(located(note.location, note.message));
  return json;
}

} // namespace

int check(const Invocation& invocation) {
  Json collected = Json::array();
  bool failed = false;
  const auto give = [&](const Diagnostics& diagnostics) {
    failed = failed || has_errors(diagnostics);
    if (invocation.options.json)
      std::ranges::transform(diagnostics, std::back_inserter(collected), as_json);
    else
      report_all(diagnostics);
  };

  for (const std::filesystem::path& path : invocation.sources) {
    try {
      const Module module = load_module(path, invocation.options, /*lowers_all=*/true);
      give(module.diagnostics);
      // Host code that needs more than this file is the C++ compiler's to judge.
      if (!has_errors(module.diagnostics))
        if (const HostCode host = check_host({&module, 1});
            !host.needs_compiler && !host.needs_other_files)
          give(host.diagnostics);
    } catch (const Error& error) {
      give({{.message = error.diagnostic().message, .hint = error.diagnostic().hint}});
    }
  }

  if (invocation.options.json) {
    const Json report{{"format", "brooksim-check"}, {"version", 1}, {"diagnostics", collected}};
    fmt::print("{}\n", report.dump(2, ' ', false, Json::error_handler_t::replace));
  }
  return failed ? 1 : 0;
}

} // namespace brooksim::cli
