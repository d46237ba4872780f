#include "sdk/process/entry_point.h"

#include "base/diagnostic.h"
#include "base/exit_status.h"

#include <cstdlib>

namespace brooksim {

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

} // namespace brooksim
