#include "sim/jit/program.h"

#include "sim/jit/split_variables.h"
#include "sim/model/passes.h"
#include "sim/runtime/host_engine.h"

namespace brooksim::jit {

Program::Program(const core::Kernel& source, Compiler& compiler)
    : kernel(split_variables(defer_canonicalization(simplify(expand_intrinsics(source))))),
      traits(find_traits(kernel, compiler.target)), compiler_(compiler) {}

const Code& Program::code(const Specialization& specialization) {
  if (const auto known = codes_.find(specialization); known != codes_.end())
    return known->second;
  Code code{compiler_.compile(kernel, specialization), 0};
  if (kernel.group_size != 0) {
    const std::vector<Binding> bindings(kernel.memories.size());
    const std::vector<core::Bits> constants(kernel.constants.size());
    const Tile no_groups{.bindings = bindings.data(), .constants = constants.data()};
    code.frames_size = code.entry(&no_groups);
  }
  return codes_[specialization] = code;
}

Binding binding_of(const Buffer& buffer) {
  return packed_binding(static_cast<const HostBuffer&>(buffer).data(), buffer.format,
                        buffer.extent);
}

Binding packed_binding(std::byte* data, Numeric format, const Extent& extent) {
  const std::size_t row_bytes = size_of(format) * extent[0];
  return {data, row_bytes, row_bytes * extent[1], extent};
}

} // namespace brooksim::jit
