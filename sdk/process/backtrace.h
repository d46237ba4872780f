// Tells `brooksim run` where a compiled program was when it crashed or ran out of time.
//
// A dying process can do little, so it only writes addresses to a file that it has inherited.
// native/run.cpp turns them into source lines.
#pragma once

namespace brooksim {

/// Holds the number of that file's descriptor.
inline constexpr const char* backtrace_variable = "BROOKSIM_BACKTRACE_FD";

/// Call on the main thread. Without the variable it does nothing, and it leaves alone any signal
/// that already has a handler, such as AddressSanitizer's.
void arm_backtrace();

} // namespace brooksim
