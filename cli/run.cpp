// `brooksim run`: interprets self-contained C, and has the system's compiler build anything else.

#include "cli/commands.h"
#include "cli/load.h"
#include "cli/second_opinion.h"
#include "interp/host/host.h"
#include "sdk/native/native.h"
#include "session/session.h"

#include <fmt/format.h>

#include <algorithm>

namespace brooksim::cli {
namespace {

int run_natively(const std::filesystem::path& executable, const RunRequest& request) {
  Command command{.arguments = {executable},
                  .environment = {{"BROOKSIM_OPTIONS", request.options_text}}};
  std::ranges::copy(request.arguments, std::back_inserter(command.arguments));
  return run_native(command).status;
}

/// For host code in which the interpreter has found errors.
int compile_instead(const HostCode& host, const RunRequest& request) {
  const SecondOpinion opinion = ask_compiler(host, request.sources, request.options);
  if (!opinion.executable) {
    relay(opinion.compiler_messages);
    report_all(opinion.diagnostics);
    return exit_status::stopped;
  }
  if (request.options.explain)
    report(why_compiled(host));
  return run_natively(*opinion.executable, request);
}

int interpret(const host::Program& program, const RunRequest& request) {
  std::vector<std::string> arguments{request.sources.front()};
  std::ranges::copy(request.arguments, std::back_inserter(arguments));
  Session session(request.options);
  return session.conclude(
      [&] { return run_host(program, session.runtime(), arguments, session.host_position()); });
}

[[noreturn]] void refuse_without_main(const std::vector<Module>& modules) {
  Diagnostic diagnostic{.message = "there is no main function to run",
                        .hint = "add the file that holds main to the command"};
  for (const Module& module : modules) {
    const std::vector<Note> kernels = list_kernels(module);
    if (diagnostic.notes.empty() && !kernels.empty())
      diagnostic.hint += fmt::format(", or run a kernel alone: brooksim call {} KERNEL",
                                     shell_word(module.files.front()->path));
    std::ranges::copy(kernels, std::back_inserter(diagnostic.notes));
  }
  throw Error(diagnostic);
}

} // namespace

int run(const RunRequest& request) {
  if (request.kernel)
    return call(request);
  if (const auto il = std::ranges::find_if(request.sources, is_il_source);
      il != request.sources.end())
    throw Error(fmt::format("'{}' is a shader, and not a program", il->string()),
                fmt::format("run it alone: brooksim call {} main", shell_word(il->string())));
  if (const auto other = std::ranges::find_if_not(request.sources, is_brook_source);
      other != request.sources.end() && request.host == Host::Interpreted)
    throw Error(fmt::format("--host interp runs only .br files, and not '{}'", other->string()),
                "leave --host out");
  if (request.host == Host::Native || !std::ranges::all_of(request.sources, is_brook_source))
    return run_natively(build_native(request.sources, request.options), request);

  std::vector<Module> modules;
  Diagnostics diagnostics;
  for (const std::filesystem::path& path : request.sources) {
    modules.push_back(load_module(path, request.options));
    std::ranges::copy(modules.back().diagnostics, std::back_inserter(diagnostics));
  }
  if (has_errors(diagnostics)) {
    report_all(diagnostics);
    return exit_status::stopped;
  }

  const HostCode host = check_host(modules);
  if (!host.has_main)
    refuse_without_main(modules);
  report_all(diagnostics);
  if (has_errors(host.diagnostics) && request.host == Host::Auto)
    return compile_instead(host, request);
  if (report_all(host.diagnostics))
    return interpret(*host.program, request);
  if (host.first_unknown)
    report({Severity::Note, {}, "C++, and C that the interpreter lacks, needs --host native"});
  return exit_status::stopped;
}

} // namespace brooksim::cli
