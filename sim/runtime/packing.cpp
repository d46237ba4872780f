// The call of a kernel with `vout` streams. sim/lower/brook/push.h has the plan.
#include "sim/runtime/binder.h"
#include "sim/runtime/storage.h"
#include "sim/runtime/write_query.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <utility>

namespace brooksim {
namespace {

bool is_vout(const Invocation& invocation, std::size_t parameter) {
  return invocation.kernel.parameters[parameter].source.push_limit.has_value();
}

/// On each axis the largest of the inputs. Nothing if the call is refused.
std::optional<Shape> domain_of_inputs(const Invocation& invocation) {
  std::optional<Shape> domain;
  for (const std::size_t parameter : invocation.kernel.inputs) {
    if (invocation.kernel.parameters[parameter].source.role != typed::Role::Input)
      continue;
    const StreamInfo& input = invocation.operands[parameter].storage->info;
    domain = domain.value_or(input.shape);
    if (input.shape.rank > 2 || input.shape.rank != domain->rank) {
      invocation.refuse(failure::push_rank,
                        fmt::format("its inputs must be all of rank 1 or all of rank 2, since it "
                                    "has a 'vout', and {} has rank {}",
                                    describe(input), input.shape.rank));
      return std::nullopt;
    }
    for (unsigned axis = 0; axis < domain->rank; ++axis)
      domain->sizes[axis] = std::max(domain->sizes[axis], input.shape.sizes[axis]);
  }
  if (invocation.call.domain_offset || invocation.call.domain_size) {
    invocation.refuse(failure::push_domain, "a kernel with a 'vout' takes no launch domain",
                      "pass a domain() of each input");
    return std::nullopt;
  }
  return domain;
}

/// Turns each instance's count into the number of values before its own. Returns their total.
std::uint32_t exclusive_scan(Engine& engine, Buffer& counts) {
  std::vector<std::uint32_t> numbers(volume(counts.extent));
  engine.download(counts, std::as_writable_bytes(std::span(numbers)));
  std::uint64_t total = 0;
  for (std::uint32_t& number : numbers)
    total += std::exchange(number, total);
  engine.upload(std::as_bytes(std::span(numbers)), counts);
  return std::min<std::uint64_t>(total, 2 * limits::elements); // More than any stream holds.
}

/// Gives the caller's handle a stream for so many values, and returns the one that it had.
std::shared_ptr<Storage> replace_stream(const Invocation& invocation, std::size_t parameter,
                                        const Shape& domain, std::uint32_t count) {
  Operand& operand = invocation.runtime.workspace.operands[parameter];
  StreamInfo info = operand.storage->info;
  const std::uint32_t width = domain.sizes[0];
  info.shape = domain.rank == 1
                   ? Shape{count}
                   : Shape{width, static_cast<std::uint32_t>(round_up(count, width) / width)};
  auto storage = std::make_shared<Storage>(invocation.runtime, std::move(info));
  storage->written = true;
  operand.storage = storage.get();
  return std::exchange(operand.handle->storage, std::move(storage));
}

/// The rest of its last row is +infinity.
bool allocate_packed(Storage& storage, std::uint32_t count, Location site) {
  if (count == 0)
    return true;
  if (!allocate(storage, site))
    return false;
  if (count < storage.info.shape.count()) {
    const std::vector<float> filling(storage.buffer(0).size_in_bytes() / sizeof(float),
                                     std::numeric_limits<float>::infinity());
    upload(filling.data(), storage, site);
  }
  return true;
}

void launch_once(const Invocation& invocation, std::uint64_t call, const StreamInfo& domain,
                 bool counts_pushes) {
  RuntimeState& runtime = invocation.runtime;
  const Workspace& workspace = runtime.workspace;
  const CompiledKernel& compiled = invocation.compile(&domain.shape, counts_pushes);
  take_snapshots(invocation, compiled.kernel, nullptr);
  bind_buffers(invocation, compiled.kernel, {{}, invocation.kernel.outputs.front(), &domain.shape});
  const Launch launch{compiled.executable.get(),
                      workspace.buffers,
                      workspace.constants,
                      workspace.domains.front(),
                      0,
                      invocation.call.site};
  if (!counts_pushes && !runtime.observers.empty())
    runtime.notify(&RuntimeObserver::launching,
                   PassEvent{invocation.describe_call(call), compiled.kernel, launch, domain});
  runtime.device.launch(compiled.kernel, launch, workspace.backings);
}

} // namespace

bool pack_nothing(const Invocation& invocation) {
  const LoadedKernel& kernel = invocation.kernel;
  const auto empty = std::ranges::find_if(kernel.inputs, [&](std::size_t input) {
    return kernel.parameters[input].source.role == typed::Role::Input &&
           invocation.operands[input].storage->is_empty();
  });
  if (empty == kernel.inputs.end())
    return false;
  const Shape domain = invocation.operands[*empty].storage->info.shape;
  std::vector<std::shared_ptr<Storage>> replaced;
  for (const std::size_t output : kernel.outputs)
    if (is_vout(invocation, output))
      replaced.push_back(replace_stream(invocation, output, domain, 0));
  return true;
}

void pack(const Invocation& invocation) {
  RuntimeState& runtime = invocation.runtime;
  const std::optional<Shape> shape = domain_of_inputs(invocation);
  if (!shape)
    return;
  const StreamInfo domain{.shape = *shape, .name = "the inputs"};
  const Location site = invocation.call.site;
  std::vector<Buffer*>& counts = runtime.workspace.bookkeeping;
  counts.clear();
  for (const std::size_t output : invocation.kernel.outputs) {
    if (is_vout(invocation, output))
      counts.push_back(runtime.scratch.take({Scalar::UInt}, shape->extent()).get());
    else if (!allocate(*invocation.operands[output].storage, site))
      return invocation.record(failure::output_unallocated);
  }
  runtime.workspace.domains.assign(1, {.extent = shape->extent()});
  const std::uint64_t call = runtime.device.begin_call();
  launch_once(invocation, call, domain, /*counts_pushes=*/true);

  std::vector<std::shared_ptr<Storage>> replaced; // The second launch may still read them.
  for (const std::size_t output : invocation.kernel.outputs) {
    if (!is_vout(invocation, output))
      continue;
    const std::uint32_t total = exclusive_scan(runtime.device.engine(), *counts[replaced.size()]);
    replaced.push_back(replace_stream(invocation, output, *shape, total));
    if (!allocate_packed(*invocation.operands[output].storage, total, site))
      return invocation.record(failure::output_unallocated);
  }
  const WriteCounter writes(invocation, shape->extent());
  launch_once(invocation, call, domain, /*counts_pushes=*/false);
  writes.add_to_queries();
}

} // namespace brooksim
