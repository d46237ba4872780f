#include "sim/jit/program.h"

#include "sim/jit/flatten_components.h"
#include "sim/jit/split_variables.h"
#include "sim/jit/stack_rows.h"
#include "sim/jit/unroll_loops.h"
#include "sim/model/passes.h"
#include "sim/model/walk.h"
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

Program& Program::assuming(const std::vector<core::Value>& truths) {
  constexpr std::size_t max_assumptions = 4; // Each costs a compilation.
  if (truths.empty() || (assumptions_.size() == max_assumptions && !assumptions_.contains(truths)))
    return *this;
  std::unique_ptr<Program>& program = assumptions_[truths];
  if (!program) {
    core::Kernel simpler = kernel;
    auto next = truths.begin();
    core::for_each_statement(simpler.body, [&](core::Stmt& stmt) {
      auto* let = std::get_if<core::Let>(&stmt.node);
      if (let && next != truths.end() && let->result == *next) {
        let->definition = core::Literal{1};
        ++next;
      }
    });
    program = std::make_unique<Program>(simpler, compiler_);
  }
  return *program;
}

Program* Program::flattened() {
  if (!flattened_) {
    const std::optional<core::Kernel> scalar = flatten_components(kernel);
    flattened_ = scalar ? std::make_unique<Program>(*scalar, compiler_) : nullptr;
  }
  return flattened_->get();
}

Program& Program::unrolled() {
  if (!unrolled_)
    unrolled_ = std::make_unique<Program>(unroll_loops(kernel), compiler_);
  return *unrolled_;
}

Program& Program::stacked(unsigned rows) {
  std::unique_ptr<Program>& program = stacks_[rows];
  if (!program)
    program = std::make_unique<Program>(stack_rows(kernel, rows), compiler_);
  return *program;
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
