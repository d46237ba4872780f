// `brooksim run`: interprets self-contained C, and has the system's compiler build anything else.

#include "cli/commands.h"
#include "cli/load.h"
#include "interp/host/host.h"
#include "sdk/native.h"
#include "sdk/session.h"

#include <fmt/core.h>

#include <algorithm>

namespace brooksim::cli {
namespace {

/// `reason` is why the interpreter declined, if it did. That matters when the compiler fails too.
std::filesystem::path build(const Invocation& invocation, const Diagnostic* reason) {
  const auto say_why = [&] {
    if (reason)
      report({Severity::Note, reason->location,
              "the host code is compiled, since the interpreter stops here: " + reason->message});
  };
  if (invocation.options.explain)
    say_why();
  try {
    return build_native(invocation.sources, invocation.options);
  } catch (const Error&) {
    if (!invocation.options.explain)
      say_why();
    throw;
  }
}

int run_natively(const Invocation& invocation, const Diagnostic* reason = nullptr) {
  Command command{.arguments = {build(invocation, reason)},
                  .environment = {{"BROOKSIM_OPTIONS", invocation.options_text}}};
  std::ranges::copy(invocation.arguments, std::back_inserter(command.arguments));
  return run_native(command).status;
}

int interpret(const host::Program& program, const Invocation& invocation) {
  std::vector<std::string> arguments{invocation.sources.front()};
  std::ranges::copy(invocation.arguments, std::back_inserter(arguments));
  Session session(invocation.options);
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

int run(const Invocation& invocation) {
  if (invocation.kernel)
    return call(invocation);
  if (const auto other = std::ranges::find_if_not(invocation.sources, is_brook_source);
      other != invocation.sources.end() && invocation.host == Host::Interpreted)
    throw Error(fmt::format("--host interp runs only .br files, and not '{}'", other->string()),
                "leave --host out");
  if (invocation.host == Host::Native || !std::ranges::all_of(invocation.sources, is_brook_source))
    return run_natively(invocation);

  std::vector<Module> modules;
  Diagnostics diagnostics;
  for (const std::filesystem::path& path : invocation.sources) {
    modules.push_back(load_module(path, invocation.options));
    std::ranges::copy(modules.back().diagnostics, std::back_inserter(diagnostics));
  }
  if (has_errors(diagnostics)) {
    report_all(diagnostics);
    return exit_status::stopped;
  }

  const HostCode host = check_host(modules);
  if (!host.has_main)
    refuse_without_main(modules);
  if (host.needs_compiler && invocation.host == Host::Auto)
    return run_natively(
        invocation, &*std::ranges::find(host.diagnostics, Severity::Error, &Diagnostic::severity));
  report_all(diagnostics);
  if (!report_all(host.diagnostics))
    return exit_status::stopped;
  return interpret(*host.program, invocation);
}

} // namespace brooksim::cli
