// From a checked IL shader to the core tree.
#pragma once

#include "grammar/il/shader.h"
#include "sim/chip/chip.h"
#include "sim/chip/texel_format.h"
#include "sim/ir/core.h"
#include "sim/lower/binding.h"

#include <map>

namespace brooksim::il {

/// What the chip lacks, for compile_shader().
Features features_of(const Chip& chip);

/// The names that the shader declares or, for `g[]`, uses. Sorted.
std::vector<Binding> declared_bindings(const Shader& shader);

/// What lowering must know about one run. A driver keeps one lowered shader for each that it meets.
struct RunState {
  std::map<Binding, TexelFormat> formats; ///< Of what is bound to each `iN` and `oN`.
  bool mark_hazards = false;              ///< Emit the statements that only the sanitizer needs.

  bool operator==(const RunState&) const = default;
};

/// How a memory of the kernel sees the resource that is bound to it.
enum class View {
  Texels, ///< Its width by its height, in TexelFormat::storage.
  Cells,  ///< One row of uint4, over all its bytes, padding included: `g[]`, and `cbN[r0.x]`.
  Words,  ///< Likewise, of uint: `uavN`.
};

struct MemorySource {
  Binding binding;
  View view;
};

/// Where a constant of the kernel comes from. Each is 32 bits, of any core::Kind.
struct ConstantSource {
  enum class Kind { Buffer, DomainX, DomainY, DomainWidth, GridWidth, GridHeight, GridDepth };

  Kind kind;
  unsigned buffer = 0, word = 0; ///< For Buffer: `cb1[2].y` is buffer 1, word 9.
};

/// A pixel shader is launched on its domain. A compute shader is launched in groups, on a domain of
/// one row that has an element for each thread.
struct LoweredShader {
  core::Kernel kernel;
  /// For each memory but the Shared one. An `oN` may come twice: a shader that discards, or writes
  /// only some components, also has it as an Input. So may an `iN`: it is an Input where it is
  /// sampled at the pixel's own position, and a Gather elsewhere. What is never used has none.
  std::vector<MemorySource> memories;
  std::vector<ConstantSource> constants;
};

/// Throws Error if inlining passes its limit.
LoweredShader lower(const Shader& shader, const Chip& chip, const RunState& state);

} // namespace brooksim::il
