// libbrook's state, and the frame around each of its entry points.
//
// The Brook+ API has no context to pass around, so there is one Program for the process. It starts
// on first use, since programs set the BRT_ variables in `main`, and is never destroyed, since they
// keep streams in globals.
#pragma once

#include "sdk/include/brook/Abi.h"
#include "sdk/session.h"

#include <cfenv>
#include <map>
#include <mutex>

namespace brooksim::library {

class Program {
public:
  static Program& get();

  Runtime& runtime() { return session_.runtime(); }

  /// Compiles the kernel's file if nothing has yet. Throws Error if that fails.
  LoadedKernel& load(const brooksim_kernel& kernel);

  /// The statement on that line, if the source is still there to be read.
  Location locate(brooksim_site site);

private:
  struct CompiledModule {
    Profile profile;
    Module module;
  };

  Program();
  const CompiledModule& compile(const brooksim_module& module);

  Session session_;

  std::mutex mutex_; ///< For the maps. The runtime has its own.
  std::map<const brooksim_module*, CompiledModule> modules_;
  std::map<const brooksim_kernel*, LoadedKernel*> kernels_;
  std::map<std::string, SourceFile> host_files_;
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
