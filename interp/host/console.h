// What programs written on Windows expect of their console. Interpreted and compiled hosts share
// it.
#pragma once

namespace brooksim::host {

/// The next key, without waiting for Enter; or EOF.
int get_key(bool shows_it);

bool key_is_waiting();

/// As `system`, but `pause` waits only if somebody is there to press a key, and `cls` does nothing.
int run_command(const char* command);

} // namespace brooksim::host
