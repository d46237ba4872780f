// A kernel as the runtime keeps it: its signature, worked out once, and its compiled variants.
#pragma once

#include "sim/device/engine.h"
#include "sim/lower/brook/lower.h"
#include "sim/runtime/runtime.h"

#include <deque>

namespace brooksim {

struct Operand;

struct CompiledKernel {
  Variant variant;
  core::Kernel kernel;
  std::unique_ptr<Executable> executable;
};

struct LoadedKernel {
  struct Parameter {
    const typed::Variable& source;
    Element element;
    std::uint32_t array_length = 0; ///< Elements of the C array that it takes; 0 if it takes none.
    bool takes_stream = true;
    std::vector<unsigned> passes; ///< For an Output: the pass that stores each leaf.
  };

  LoadedKernel(const typed::Kernel& source, const Profile& profile);

  /// Lowers and compiles the variant, the first time it is asked for.
  const CompiledKernel& compile(Engine& engine, const Variant& variant);

  /// Throws Error unless each argument is of the kind and type of its parameter.
  void check(const Call& call) const;

  /// The constants that belong to the parameters, as lower() orders them.
  void append_constants(const Call& call, std::span<const Operand> operands,
                        std::vector<core::Bits>& constants) const;

  const typed::Kernel& source;
  const Profile profile;
  std::vector<Parameter> parameters;
  std::vector<std::size_t> inputs;  ///< The Input and Gather parameters.
  std::vector<std::size_t> outputs; ///< The Output, Scatter and Reduce parameters.
  std::optional<std::size_t> scatter;
  std::size_t reduced = 0; ///< The Input of a reduction.
  unsigned passes = 1;
  std::deque<CompiledKernel> variants;
};

} // namespace brooksim
