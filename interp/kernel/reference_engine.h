// The reference engine, `--engine interp`: a plain interpreter of the core tree.
//
// It runs no pass that optimises, so its agreement with the other engines checks those. It is
// also the engine that can be watched, and the one that can compute exactly.
#pragma once

#include "sim/chip/arithmetic.h"
#include "sim/device/engine.h"

namespace brooksim {

class Probe;

/// `arithmetic` is R700 or Exact. The probes must outlive the engine.
std::unique_ptr<Engine> make_reference_engine(Arithmetic arithmetic = Arithmetic::R700,
                                              std::vector<Probe*> probes = {});

} // namespace brooksim
