// Stream variables and kernel calls. What they mean is the runtime's business; this file hands it
// the arguments, once it has checked the host memory that they point to.
#include "base/match.h"
#include "grammar/brook/host/arithmetic.h"
#include "interp/host/compiler.h"
#include "sim/runtime/legacy.h"

#include <fmt/format.h>

namespace brooksim::host {
namespace {

/// The components of a `float` or of a vector of them.
std::vector<float> floats(const Memory& memory, Word word, const Expr& expr) {
  if (expr.type->is(Kind::Float))
    return {from_word<float>(word)};
  std::vector<float> result(expr.type->record->fields.size());
  const std::size_t size = size_of(expr.type);
  std::memcpy(result.data(), memory.range(Access::Read, word, size, expr.location), size);
  return result;
}

/// The bytes of host memory that a kernel's parameter takes or sets.
std::size_t bytes_for(const typed::Variable& parameter) {
  std::size_t size = element_of(parameter.stored_type()).size;
  for (const std::uint32_t dimension : parameter.dimensions)
    size *= dimension;
  return size;
}

/// A kernel call, with all that can be worked out before it is made.
struct KernelCaller {
  Machine& machine;
  const KernelCall& node;
  const Location& at;
  KernelState& kernel;
  std::vector<Operand> operands;
  std::vector<std::size_t> sizes;

  void operator()(Frame frame) const {
    std::vector<Argument> arguments;
    arguments.reserve(operands.size());
    for (std::size_t i = 0; i < operands.size(); ++i)
      arguments.push_back(argument(i, operands[i].word(frame)));

    machine.pass(at);
    machine.runtime.call(*kernel.loaded, {arguments, std::exchange(kernel.domain_offset, {}),
                                          std::exchange(kernel.domain_size, {}), 0, at});
    for (std::size_t i = 0; i < operands.size(); ++i)
      if (node.arguments[i].type->is(Kind::Stream))
        machine.streams.take(operands[i](frame));
  }

  Argument argument(std::size_t i, const Word& word) const {
    const Expr& expr = node.arguments[i];
    if (expr.type->is(Kind::Stream))
      return &machine.streams[word];
    if (expr.type->is_arithmetic())
      return ConstantArgument{&word}; // The value is in its low bytes.

    const typed::Role role = node.kernel->parameters[i]->role;
    std::byte* bytes =
        machine.memory.range(role == typed::Role::Reduce ? Access::Write : Access::Read, word,
                             sizes[i], expr.location, node.kernel->name);
    if (role == typed::Role::Reduce)
      return ResultArgument{bytes};
    if (role == typed::Role::Gather)
      return ArrayArgument{bytes};
    return ConstantArgument{bytes};
  }
};

} // namespace

Operand RoutineCompiler::load_stream(Operand variable, const Location& at) {
  return compute([&machine = machine_, variable, &at](Frame frame) {
    const Word ticket = machine.memory.ticket(variable(frame), at);
    if (ticket == 0)
      fault(at, "this stream is used, but its declaration has not been run");
    return machine.streams.add(machine.streams[ticket]);
  });
}

void RoutineCompiler::store_stream(Operand variable, Operand ticket, const Location& at) {
  perform([&machine = machine_, variable, ticket, &at](Frame frame) {
    machine.streams.take(std::exchange(machine.memory.ticket(variable(frame), at), ticket(frame)));
  });
}

void RoutineCompiler::stream_statement(const StreamSwap& node, const Location& at) {
  const Operand first = address(*node.first).base, second = address(*node.second).base;
  perform([&memory = machine_.memory, first, second, &at](Frame frame) {
    std::swap(memory.ticket(first(frame), at), memory.ticket(second(frame), at));
  });
}

Operand RoutineCompiler::new_stream(const NewStream& node, const Location& at) {
  const std::vector<Operand> extents = values(node.extents), range = values(node.range);
  return compute([&machine = machine_, &node, &at, element = element_of(node.element), extents,
                  range](Frame frame) {
    std::vector<std::uint32_t> sizes(extents.size());
    for (std::size_t i = 0; i < extents.size(); ++i) {
      const auto size = from_word<std::int64_t>(extents[i](frame));
      if (size < 0 || size > UINT32_MAX)
        fault(node.extents[i].location, fmt::format("the size of a stream cannot be {}", size));
      sizes[extents.size() - 1 - i] = static_cast<std::uint32_t>(size);
    }
    Stream stream = machine.runtime.create({element, Shape(sizes), 0, node.name, at});
    if (!range.empty()) {
      const std::vector<float> first = floats(machine.memory, range[0](frame), node.range[0]);
      fill_iterator(stream, first, floats(machine.memory, range[1](frame), node.range[1]), at);
    }
    return machine.streams.add(std::move(stream));
  });
}

void RoutineCompiler::stream_statement(const KernelCall& node, const Location& at) {
  KernelCaller launcher{machine_, node, at, machine_.kernel(*node.kernel), values(node.arguments)};
  for (const auto& parameter : node.kernel->parameters)
    launcher.sizes.push_back(bytes_for(*parameter));
  perform(std::move(launcher));
}

void RoutineCompiler::stream_statement(const KernelDomain& node, const Location& at) {
  KernelState& kernel = machine_.kernel(*node.kernel);
  perform([&memory = machine_.memory,
           &setting = node.is_size ? kernel.domain_size : kernel.domain_offset,
           vector = value(*node.value), &at](Frame frame) {
    Point point;
    std::memcpy(&point, memory.range(Access::Read, vector(frame), sizeof point, at), sizeof point);
    setting = point;
  });
}

void RoutineCompiler::stream_statement(const IndexedOp& node, const Location& at) {
  const StreamOperation operation = match(
      node.operation,
      [&](const typed::Kernel* kernel) -> StreamOperation {
        return machine_.kernel(*kernel).loaded;
      },
      [](Combine combine) -> StreamOperation {
        using enum BuiltInOperation;
        return std::array{Assign, Add, Multiply, Fetch, Increment}.at(
            static_cast<std::size_t>(combine));
      });
  perform([&machine = machine_, run = node.scatters ? scatter_op : gather_op, operation,
           tickets = values(node.streams), &at](Frame frame) {
    const Stream to = machine.streams.take(tickets[0](frame));
    const Stream index = machine.streams.take(tickets[1](frame));
    const Stream from = machine.streams.take(tickets[2](frame));
    machine.pass(at);
    run(machine.runtime, to, index, from, operation, at);
  });
}

} // namespace brooksim::host
