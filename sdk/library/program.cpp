#include "sdk/library/program.h"

#include "sim/model/limits.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

namespace brooksim::library {
namespace {

/// The first to register gives the session its chip and SDK.
const brooksim_module* first_module = nullptr;

/// What brcc was given, and on top of that BROOKSIM_OPTIONS.
Options options_for(const brooksim_module* module) {
  Options options;
  if (module)
    apply_options(module->options, options, "the options that brcc was given");
  if (const char* text = std::getenv("BROOKSIM_OPTIONS"))
    apply_options(text, options);
  return options;
}

SourceFile read_host_file(const std::string& path) {
  try {
    if (std::error_code ignored; std::filesystem::is_regular_file(path, ignored))
      return read_source(path);
  } catch (const Error&) { // NOLINT(bugprone-empty-catch): reports then show no source line
  }
  return {path, {}};
}

} // namespace

Program& Program::get() {
  static Program& program = *new Program;
  return program;
}

// The handler is registered after the engine has started, so that it runs before the handlers of
// the engine's libraries. glibc lets it call exit() again, and then goes on with the next handler.
Program::Program() : session_(options_for(first_module)) {
  on_exit(
      [](int status, void* session) {
        const int verdict =
            entry_point([&] { return static_cast<Session*>(session)->finish(status); });
        if (verdict != status)
          std::exit(verdict);
      },
      &session_);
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
  if (!location.file) {
    if (!host_files_.contains(site.file))
      host_files_[site.file] = read_host_file(site.file);
    location = {&host_files_[site.file], static_cast<std::uint32_t>(site.line), 1};
    const std::string_view line = source_line(location);
    if (const std::size_t indent = line.find_first_not_of(" \t"); indent != line.npos) {
      location.column += indent;
      location.length = line.size() - indent;
    }
  }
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
  if (first_module)
    return;
  first_module = module;
  entry_point([&] {
    if (options_for(module).timeout > 0) // Its clock runs from the program's start.
      Program::get();
  });
}
