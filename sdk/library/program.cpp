#include "sdk/library/program.h"

#include "sdk/library/backtrace.h"
#include "sim/model/limits.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

namespace brooksim::library {
namespace {

/// What brcc was given, and on top of that BROOKSIM_OPTIONS.
Options options_for(const brooksim_module* module) {
  Options options;
  if (module)
    apply_options(module->options, options, "the options that brcc was given");
  if (const char* text = std::getenv("BROOKSIM_OPTIONS"))
    apply_options(text, options);
  return options;
}

} // namespace

Program& Program::get(const brooksim_module* first_module) {
  static Program& program = *new Program(first_module);
  return program;
}

// The handler is registered after the engine has started, so that it runs before the handlers of
// the engine's libraries. glibc lets it call exit() again, and then goes on with the next handler.
Program::Program(const brooksim_module* first_module) : session_(options_for(first_module)) {
  arm_backtrace();
  on_exit(
      [](int status, void* session) {
        const int verdict =
            entry_point([&] { return static_cast<Session*>(session)->finish(status); });
        if (verdict != status)
          std::exit(verdict);
      },
      &session_);
}

Runtime& Program::runtime() {
  std::call_once(has_read_environment_, [&] { session_.runtime().read_environment(); });
  return session_.runtime();
}

const Program::CompiledModule& Program::compile(const brooksim_module& module) {
  if (const auto found = modules_.find(&module); found != modules_.end())
    return found->second;

  std::string text;
  for (const char* const* line = module.lines; *line; ++line)
    text += *line;
  const Profile profile = options_for(&module).profile;
  Module compiled = compile_kernel_text(text, profile.dialect());
  Diagnostics diagnostics = compiled.diagnostics;
  if (!has_errors(diagnostics))
    diagnostics = check_limits(compiled, profile);
  if (has_errors(diagnostics)) { // brcc has already shown the warnings.
    for (const Diagnostic& diagnostic : diagnostics)
      report(diagnostic);
    throw Error(fmt::format("the kernels of '{}' are refused under BROOKSIM_OPTIONS", module.path));
  }
  return modules_[&module] = {profile, std::move(compiled)};
}

LoadedKernel& Program::load(const brooksim_kernel& kernel) {
  const std::scoped_lock lock(mutex_);
  LoadedKernel*& loaded = kernels_[&kernel];
  if (!loaded) {
    const auto& [profile, module] = compile(*kernel.module);
    const auto found = std::ranges::find_if(
        module.kernels, [&](const auto& candidate) { return candidate->name == kernel.name; });
    if (found == module.kernels.end())
      throw Error(fmt::format("'{}' has no kernel '{}'", kernel.module->path, kernel.name),
                  "run brcc again, and rebuild");
    loaded = &runtime().load(**found, profile);
  }
  return *loaded;
}

Location Program::locate(brooksim_site site) {
  if (!site.file)
    return {};
  const std::scoped_lock lock(mutex_);
  Location& location = locations_[{site.file, site.line}];
  if (!location.file)
    location = host_sources_.locate(site.file, site.line);
  return location;
}

void stop_program() {
  try {
    throw;
  } catch (const RuntimeExit& exit) {
    std::exit(exit.status);
  } catch (const Error& error) {
    report(error);
  } catch (const std::bad_alloc&) {
    report(Error("out of memory"));
  } catch (const std::exception& failure) {
    report(Error(failure.what()));
  }
  std::exit(exit_status::stopped);
}

} // namespace brooksim::library

void brooksim_register(const brooksim_module* module) {
  using namespace brooksim::library;
  entry_point([&] { Program::get(module); });
}
