// The interpreter for host code: C in which every pointer is checked, with streams and kernel
// calls.
#pragma once

#include "grammar/brook/host/check.h"

#include <atomic>

namespace brooksim {

class Runtime;

/// Checks and links host code against the interpreter's library. The modules outlive the result.
HostCode check_host(std::span<const Module> modules);

/// The loop or call that the program last passed, for a watchdog on another thread to read.
using HostPosition = std::atomic<const Location*>;

/// Runs `main`, which must exist in a program free of errors, and returns the exit status.
/// `arguments` become `argv`, so the program's name comes first. All streams are gone on return.
/// Throws Error if the program has to be stopped.
///
/// The program runs on a thread of its own, which has a large stack; this one waits.
int run_host(const host::Program& program, Runtime& runtime, std::span<const std::string> arguments,
             HostPosition& position);

} // namespace brooksim
