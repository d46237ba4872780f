// The entry points behind <conio.h>, and system() in the programs that `brooksim run` builds.
#include "interp/host/console.h"
#include "sdk/include/brook/Abi.h"

int brooksim_get_key(int shows_it) { return brooksim::host::get_key(shows_it != 0); }

int brooksim_key_is_waiting() { return brooksim::host::key_is_waiting(); }

int __wrap_system(const char* command) { return brooksim::host::run_command(command); }
