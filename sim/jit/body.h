// Emits a kernel's statements for one gang, with masks where its lanes part ways.
#pragma once

#include "sim/ir/analysis/variation.h"
#include "sim/jit/memory.h"

namespace brooksim::jit {

class Chunker;
class PhaseLoops;

/// What the code around the body provides.
struct Surroundings {
  std::vector<Surface> surfaces; ///< By memory.
  Refs constants;
  std::array<Operand, 3> position;
  Operand position_in_group;
  Ref count; ///< Of instances in the gang.
  std::optional<Sink> sink;
  Ir::Body barrier = [] {};
  PhaseLoops* phase_loops = nullptr; ///< If set, the body is emitted for a whole group.
  Chunker* chunker = nullptr;        ///< If set, the body is cut into functions.
  IrBlock bailout =
      nullptr;              ///< Where a speculative gang goes if a check fails; null for any other.
  bool is_interior = false; ///< See Specialization::interior_loads.
};

void emit_body(const Gang& gang, const core::Kernel& kernel, const core::Variations& variations,
               const Specialization& specialization, Surroundings& surroundings);

} // namespace brooksim::jit
