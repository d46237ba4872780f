// The fast engine, `sim`: kernels compiled by LLVM to vector code, one instance per lane, on TBB.
//
// Its results are those of the reference engine, bit for bit, whatever the options below.
#pragma once

#include "sim/device/engine.h"
#include "sim/ir/pipeline.h"
#include "sim/jit/paths.h"

namespace brooksim {

struct JitOptions {
  unsigned threads = 0; ///< 0 for one a core.
  /// Keep compiled kernels under cache_folder(), for later runs.
  bool disk_cache = true;

  // The rest force what the engine otherwise chooses, so that tests can reach every choice.

  std::string cpu; ///< "x86-64", or that with "-v2", "-v3" or "-v4". Error if the host lacks it.
  unsigned vectors = 0; ///< Vectors of instances that run together: 1, 2 or 4.
  /// Treat every launch as a large one: share it among threads, tune it, fuse its passes, bypass
  /// the cache.
  bool always_large = false;
  /// Treat every kernel as a long one, whose time to compile matters most.
  bool always_long = false;
  /// Treat the divider as slow, and every large launch as waiting for it.
  bool always_refines = false;
  /// If given, counts the paths taken. It outlives the engine.
  jit::PathCounts* paths = nullptr;
};

/// The passes that the engine runs.
core::PassOptions jit_pass_options();

/// A guess at how many seconds the engine takes to compile a kernel as it was lowered.
double jit_compile_time(const core::Kernel& kernel);

/// LLVM and the threads start when they are first needed, so this is cheap.
std::unique_ptr<Engine> make_jit_engine(const JitOptions& options = {});

} // namespace brooksim
