// The simulator's statics are never destroyed, since a program may launch a kernel while it exits.
//
// Destructors run in reverse order of registration. LLVM makes many of its statics when it first
// compiles, which is after the program has made its own, so LLVM's would go first. They register
// through __cxa_atexit. This definition is not exported, so it serves our library and no other;
// sdk/process/no_teardown.h does the same for an OpenCL driver.

// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming): the C++ ABI's name
extern "C" int __cxa_atexit(void (*)(void*), void*, void*) noexcept { return 0; }
