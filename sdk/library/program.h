// libbrook's state, and the frame around each of its entry points.
//
// The Brook+ API has no context to pass around, so there is one Program for the process. It starts
// before the program's own constructors, so that BROOKSIM_OPTIONS holds for all of them, and is
// never destroyed, since programs keep streams in globals.
#pragma once

#include "sdk/host_sources.h"
#include "sdk/include/brook/Abi.h"
#include "sdk/session.h"

#include <cfenv>
#include <map>
#include <mutex>

namespace brooksim::library {

class Program {
public:
  /// The first call starts it. `first_module` then gives the session its chip and SDK.
  static Program& get(const brooksim_module* first_module = nullptr);

  /// The first call reads the BRT_ variables, since programs set them in `main`.
  Runtime& runtime();

  /// Compiles the kernel's file if nothing has yet. Throws Error if that fails.
  LoadedKernel& load(const brooksim_kernel& kernel);

  /// The statement on that line, if the source is still there to be read.
  Location locate(brooksim_site site);

private:
  struct CompiledModule {
    Profile profile;
    Module module;
  };

  explicit Program(const brooksim_module* first_module);
  const CompiledModule& compile(const brooksim_module& module);

  Session session_;
  std::once_flag has_read_environment_;

  std::mutex mutex_; ///< For the maps. The runtime has its own.
  std::map<const brooksim_module*, CompiledModule> modules_;
  std::map<const brooksim_kernel*, LoadedKernel*> kernels_;
  HostSources host_sources_;
  std::map<std::pair<const char*, int>, Location> locations_;
};

/// While it lives, floating point is IEEE's default. Linking with `-ffast-math`, as AMD's Makefiles
/// do, makes a whole process flush denormals, and a host may have changed the rounding mode.
class DefaultFloatingPoint {
public:
  DefaultFloatingPoint() {
    fegetmode(&hosts_);
    fesetmode(FE_DFL_MODE);
  }
  DefaultFloatingPoint(const DefaultFloatingPoint&) = delete;
  DefaultFloatingPoint& operator=(const DefaultFloatingPoint&) = delete;
  ~DefaultFloatingPoint() { fesetmode(&hosts_); }

private:
  femode_t hosts_{};
};

/// Reports the exception being handled, and exits with the status that `brooksim run` would give.
[[noreturn]] void stop_program();

/// Runs the body of an entry point. No exception reaches the host, which would not expect one.
template <class Body>
auto entry_point(Body body) {
  try {
    const DefaultFloatingPoint mode;
    return body();
  } catch (const std::exception&) {
    stop_program();
  } catch (const RuntimeExit&) {
    stop_program();
  }
}

} // namespace brooksim::library
