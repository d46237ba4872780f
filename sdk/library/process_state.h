// libbrook's state.
//
// The Brook+ API has no context to pass around, so there is one state for the process. It starts
// before the program's own constructors, so that BROOKSIM_OPTIONS holds for all of them, and is
// never destroyed, since programs keep streams in globals.
#pragma once

#include "sdk/host_sources.h"
#include "sdk/include/brook/Abi.h"
#include "sdk/process/entry_point.h"
#include "session/session.h"

#include <map>
#include <mutex>

namespace brooksim::library {

class ProcessState {
public:
  /// The first call starts it. `first_module` then gives the session its chip and SDK.
  static ProcessState& get(const brooksim_module* first_module = nullptr);

  /// The first call reads the BRT_ variables, since programs set them in `main`.
  Runtime& runtime();

  /// Compiles the kernel's file if nothing has yet. Throws Error if that fails.
  LoadedKernel& load(const brooksim_kernel& kernel);

  /// Call when a module is loaded. It may lie where one lay that has been unloaded.
  void forget(const brooksim_module* module);

  /// The statement on that line, if the source is still there to be read.
  Location locate(brooksim_site site);

private:
  struct CompiledModule {
    Profile profile;
    Module module;
    std::map<std::string, LoadedKernel*> loaded; ///< By name.
  };

  explicit ProcessState(const brooksim_module* first_module);
  CompiledModule& compile(const brooksim_module& module);

  Session& session_;
  std::once_flag has_read_environment_;

  std::mutex mutex_; ///< For the maps. The runtime has its own.
  /// By options and text. They outlive their library, since the runtime and the tools point to
  /// them.
  std::map<std::pair<std::string, std::string>, CompiledModule> compiled_;
  std::map<const brooksim_module*, CompiledModule*> modules_;
  HostSources host_sources_;
  std::map<std::pair<int, std::string_view>, Location> locations_; ///< By line and path.
};

} // namespace brooksim::library
