// The frame around each function that a compiled program calls, in libbrook and in CAL.
#pragma once

#include "sim/runtime/runtime.h"

#include <cfenv>

namespace brooksim {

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

} // namespace brooksim
