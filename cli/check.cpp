// `brooksim check`: everything that can be known without running.

#include "base/diagnostic_json.h"
#include "cli/commands.h"
#include "cli/load.h"
#include "cli/second_opinion.h"
#include "grammar/brook/kernel/lint.h"
#include "grammar/il/lint.h"
#include "interp/host/host.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace brooksim::cli {
namespace {

using Json = nlohmann::ordered_json;

Diagnostics check_host_code(const Module& module, const std::filesystem::path& path,
                            const Options& options) {
  const HostCode host = check_host({&module, 1});
  if (!has_errors(host.diagnostics))
    return host.diagnostics;
  if (host.lacks_header || host.needs_other_files) // Only the whole program can be judged.
    return {};
  SecondOpinion opinion = ask_compiler(host, {&path, 1}, options);
  if (opinion.compiles)
    return {};
  if (!options.json)
    relay(opinion.compiler_messages);
  else if (!opinion.compiler_messages.empty())
    opinion.diagnostics.back().notes.push_back({{}, opinion.compiler_messages});
  return opinion.diagnostics;
}

Diagnostics check_shader(const il::Shader& shader, const Options& options) {
  Diagnostics diagnostics = shader.diagnostics;
  try {
    if (has_errors(diagnostics))
      return diagnostics;
    lower_on_floats(shader, options.profile.chip);
    std::ranges::copy(il::lint(shader), std::back_inserter(diagnostics));
  } catch (const Error& error) {
    diagnostics.push_back(error.diagnostic());
  }
  return diagnostics;
}

} // namespace

int check(const RunRequest& request) {
  Json collected = Json::array();
  bool failed = false;
  const auto give = [&](const Diagnostics& diagnostics) {
    failed = failed || has_errors(diagnostics);
    if (request.options.json)
      std::ranges::transform(diagnostics, std::back_inserter(collected), to_json_object);
    else
      report_all(diagnostics);
  };

  for (const std::filesystem::path& path : request.sources) {
    try {
      if (is_il_source(path)) {
        give(check_shader(load_shader(path, "", request.options), request.options));
        continue;
      }
      const Module module = load_module(path, request.options, /*lowers_all=*/true);
      give(module.diagnostics);
      if (has_errors(module.diagnostics))
        continue;
      for (const auto& kernel : module.kernels)
        give(typed::lint(*kernel));
      give(check_host_code(module, path, request.options));
    } catch (const Error& error) {
      give({{.message = error.diagnostic().message, .hint = error.diagnostic().hint}});
    }
  }

  if (request.options.json) {
    const Json report{{"format", "brooksim-check"}, {"version", 1}, {"diagnostics", collected}};
    fmt::print("{}\n", report.dump(2, ' ', false, Json::error_handler_t::replace));
  }
  return failed ? 1 : 0;
}

} // namespace brooksim::cli
