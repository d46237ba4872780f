// One call of a kernel, on its way from the host to the device.
//
// invocation.cpp makes the checks that all calls share, in the order of AMD's runtime. Then
// launch.cpp, packing.cpp or reduction.cpp does the rest.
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

  /// For an input or output that has no memory. Its allocation has reported why.
  void skip_for_want_of(const Storage& storage) const;

  /// Compiles the variant that this call needs, and puts its constants in the workspace. Inputs
  /// are resized to `shape`, if there is one.
  const CompiledKernel& compile(const Shape* shape = nullptr, bool counts_pushes = false) const;

  /// Whether a write query needs the kernel to mark the instances that do not discard.
  bool marks_writes() const {
    return kernel.source.discards && !runtime.open_queries.empty() && kernel.source.group_size == 0;
  }

  /// For the observers, after compile(). It points into the workspace.
  CallEvent describe_call(std::uint64_t number) const;

  /// The number of instances that an execDomain() gives an output, if one does.
  std::optional<std::uint32_t> instances_of(std::size_t output) const;

  /// A launch domain is for streams of up to two dimensions. Refuses the call if need be.
  bool may_set_domain_on(const StreamInfo& stream) const;
};

void invoke(RuntimeState& runtime, LoadedKernel& kernel, const Call& call);

void launch(const Invocation& invocation);
void reduce(const Invocation& invocation);

/// For a kernel with `vout` streams.
void pack(const Invocation& invocation);
/// If an input is a `vout` that got no values, makes this kernel's alike, and returns true.
bool pack_nothing(const Invocation& invocation);

} // namespace brooksim
