// The entry point that takes the place of system() in programs that `brooksim run` builds.
#include "sdk/include/brook/Abi.h"

#include <cstdlib>

#include <strings.h>

// Programs from Windows end with system("pause") to keep their window open, and some start with
// system("cls"). Neither is a command here, and neither is needed.
int __wrap_system(const char* command) {
  if (command && (strcasecmp(command, "pause") == 0 || strcasecmp(command, "cls") == 0))
    return 0;
  return std::system(command);
}
