// The reference engine, `--engine interp`: a plain interpreter of the core tree.
//
// It runs no pass but expand_intrinsics, so its agreement with the other engines checks theirs. It
// is also the engine that can be watched, and the one that can compute exactly.
#pragma once

#include "sim/model/passes.h"
#include "sim/runtime/engine.h"

namespace brooksim {

class Probe;

/// `arithmetic` is R700 or Exact. The probes must outlive the engine.
std::unique_ptr<Engine> make_reference_engine(Arithmetic arithmetic = Arithmetic::R700,
                                              std::vector<Probe*> probes = {});

} // namespace brooksim
