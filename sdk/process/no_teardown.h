// Keeps a library that programs link, and its OpenCL driver, alive while the program exits.
//
// A program may launch a kernel from a static destructor or an atexit handler. Those run in reverse
// order of registration. A driver's LLVM makes many of its statics when it first compiles, which is
// after the program has made its own, so they would be destroyed first.
//
// All of these are registered through __cxa_atexit. libbrook and libaticalrt each define that
// function, which passes on the program's handlers, and leaves out its own and the driver's. The
// simulator's never get here: see session/keep_statics.cpp.
#pragma once

namespace brooksim {

/// The libraries that this thread loads while it lives are never torn down either. That needs
/// our library to come before the C library in the search for symbols, as it does unless dlopen
/// brought it in.
class AdoptedLibraries {
public:
  AdoptedLibraries();
  AdoptedLibraries(const AdoptedLibraries&) = delete;
  AdoptedLibraries& operator=(const AdoptedLibraries&) = delete;
  ~AdoptedLibraries();
};

} // namespace brooksim
