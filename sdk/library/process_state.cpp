#include "sdk/library/process_state.h"

#include "sdk/process/no_teardown.h"
#include "sdk/process/process_session.h"
#include "session/offers.h"

#include <fmt/format.h>

#include <algorithm>

namespace brooksim::library {

ProcessState& ProcessState::get(const brooksim_module* first_module) {
  static ProcessState& state = *[&] {
    const AdoptedLibraries drivers;
    return new ProcessState(first_module);
  }();
  return state;
}

ProcessState::ProcessState(const brooksim_module* first_module)
    : session_(process_session(first_module ? first_module->options : "")) {}

Runtime& ProcessState::runtime() {
  std::call_once(has_read_environment_, [&] { session_.runtime().read_environment(); });
  return session_.runtime();
}

ProcessState::CompiledModule& ProcessState::compile(const brooksim_module& module) {
  std::string text;
  for (const char* const* line = module.lines; *line; ++line)
    text += *line;
  if (const auto found = compiled_.find({module.options, text}); found != compiled_.end())
    return found->second;

  const Profile profile = process_options(module.options).profile;
  Module compiled = compile_within_limits(
      [&](const Profile& tried) { return compile_kernel_text(text, tried.dialect()); }, profile);
  if (has_errors(compiled.diagnostics)) { // brcc has already shown the warnings.
    for (const Diagnostic& diagnostic : compiled.diagnostics)
      report(diagnostic);
    throw Error(fmt::format("the kernels of '{}' are refused under BROOKSIM_OPTIONS", module.path));
  }
  return compiled_[{module.options, text}] = {profile, std::move(compiled)};
}

LoadedKernel& ProcessState::load(const brooksim_kernel& kernel) {
  const std::scoped_lock lock(mutex_);
  CompiledModule*& compiled = modules_[kernel.module];
  if (!compiled)
    compiled = &compile(*kernel.module);
  LoadedKernel*& loaded = compiled->loaded[kernel.name];
  if (!loaded) {
    const Module& module = compiled->module;
    const auto found = std::ranges::find_if(
        module.kernels, [&](const auto& candidate) { return candidate->name == kernel.name; });
    if (found == module.kernels.end())
      throw Error(fmt::format("'{}' has no kernel '{}'", kernel.module->path, kernel.name),
                  "run brcc again, and rebuild");
    loaded = &runtime().load(**found, compiled->profile);
  }
  return *loaded;
}

void ProcessState::forget(const brooksim_module* module) {
  const std::scoped_lock lock(mutex_);
  modules_.erase(module);
}

Location ProcessState::locate(brooksim_site site) {
  if (!site.file)
    return {};
  const std::scoped_lock lock(mutex_);
  if (const auto found = locations_.find({site.line, site.file}); found != locations_.end())
    return found->second;
  // The key has our own copy of the path: the host's goes when its library is unloaded.
  const Location location = host_sources_.locate(site.file, site.line);
  return locations_[{site.line, location.file->path}] = location;
}

} // namespace brooksim::library

void brooksim_register(const brooksim_module* module) {
  using namespace brooksim::library;
  brooksim::entry_point([&] { ProcessState::get(module).forget(module); });
}
