// One call of a kernel, on its way from the host to the engine.
//
// invocation.cpp makes the checks that all calls share, in the order of AMD's runtime. Then
// launch.cpp or reduction.cpp does the rest.
#pragma once

#include "sim/runtime/state.h"

namespace brooksim {

struct Invocation {
  RuntimeState& runtime;
  LoadedKernel& kernel;
  const Call& call;
  std::span<const Operand> operands; ///< One for each parameter.
  bool translated = false;           ///< The card would run the shader with address translation.

  const std::string& name_of(std::size_t parameter) const {
    return kernel.parameters[parameter].source.name;
  }

  /// Where to point the user: the call if the host knows it, or else the kernel.
  Location place() const { return call.site.file != nullptr ? call.site : kernel.source.location; }

  /// Records the failure on every output.
  void record(const Failure& failure) const;

  /// Records the failure, and reports "kernel 'k' is not run: `why`". Returns false.
  bool refuse(const Failure& failure, std::string_view why, std::string hint = {}) const;

  /// Compiles the variant that this call needs, and puts its constants in the workspace. Inputs
  /// are resized to `shape`, if there is one.
  const CompiledKernel& compile(const Shape* shape = nullptr) const;

  /// The number of instances that an execDomain() gives an output, if one does.
  std::optional<std::uint32_t> instances_of(std::size_t output) const;

  /// A launch domain is for streams of up to two dimensions. Refuses the call if need be.
  bool may_set_domain_on(const StreamInfo& stream) const;
};

void invoke(RuntimeState& runtime, LoadedKernel& kernel, const Call& call);

void launch(const Invocation& invocation);
void reduce(const Invocation& invocation);

} // namespace brooksim
