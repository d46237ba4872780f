// The launch of an ordinary kernel.
//
// The card stores at most eight outputs a pass, and runs the whole body again for each eight more.
// Each pass takes its shape from its own first output. All passes run as one launch unless a
// program could tell.
#include "sim/runtime/binder.h"
#include "sim/runtime/launch_domain.h"
#include "sim/runtime/layout.h"
#include "sim/runtime/scatter_temporary.h"
#include "sim/runtime/storage.h"
#include "sim/runtime/write_query.h"

#include <fmt/format.h>

#include <algorithm>

namespace brooksim {
namespace {

using typed::Role;

bool has_role(const Invocation& invocation, std::size_t parameter, Role role) {
  return invocation.kernel.parameters[parameter].source.role == role;
}

const StreamInfo& stream_of(const Invocation& invocation, std::size_t parameter) {
  return invocation.operands[parameter].storage->info;
}

/// Whether the pass stores any leaf of an ordinary output.
bool stores(const Invocation& invocation, const Pass& pass, std::size_t output) {
  const LoadedKernel::Parameter& parameter = invocation.kernel.parameters[output];
  if (parameter.source.role != Role::Output)
    return false;
  for (std::size_t leaf = 0; leaf < parameter.element.parts.size(); ++leaf)
    if (pass.stores(parameter, leaf))
      return true;
  return false;
}

/// With only a scatter output there is no shape to check inputs against or resize them to.
Pass make_pass(const Invocation& invocation, std::optional<unsigned> number) {
  Pass pass{number, invocation.kernel.outputs.front(), nullptr};
  for (const std::size_t output : invocation.kernel.outputs)
    if (stores(invocation, pass, output))
      return {number, output, &stream_of(invocation, output).shape};
  return pass;
}

/// Under SDK 1.4 an aliased input shows a later pass what an earlier one stored.
bool passes_see_each_other(const Invocation& invocation) {
  const LoadedKernel& kernel = invocation.kernel;
  if (!kernel.profile.sdk.passes_see_aliased_outputs)
    return false;
  for (const std::size_t output : kernel.outputs)
    for (const std::size_t input : kernel.inputs)
      if (invocation.operands[input].storage == invocation.operands[output].storage)
        return true;
  return false;
}

bool passes_can_be_told_apart(const Invocation& invocation) {
  const LoadedKernel& kernel = invocation.kernel;
  if (kernel.passes == 1)
    return false;
  const Shape& first = stream_of(invocation, kernel.outputs.front()).shape;
  return kernel.scatter || passes_see_each_other(invocation) ||
         std::ranges::any_of(kernel.outputs, [&](std::size_t output) {
           return stream_of(invocation, output).shape != first || invocation.instances_of(output);
         });
}

bool chip_can_run(const Invocation& invocation) {
  const Chip& chip = invocation.runtime.profile.chip;
  return invocation.kernel.source.group_size == 0 || chip.has_groups ||
         invocation.refuse(failure::no_groups,
                           fmt::format("the {} ({}) has no thread groups", chip.name, chip.cards),
                           "--chip rv770 accepts it");
}

bool allocate_outputs(const Invocation& invocation) {
  const std::span<const std::size_t> outputs = invocation.kernel.outputs;
  for (const std::size_t output : outputs) {
    if (allocate(*invocation.operands[output].storage, invocation.call.site))
      continue;
    invocation.skip_for_want_of(*invocation.operands[output].storage);
    // AMD's loop starts at the second output.
    for (const std::size_t other : outputs.subspan(1))
      invocation.operands[other].storage->record(failure::output_unallocated);
    return false;
  }
  return true;
}

void check_output_shapes(const Invocation& invocation, const Pass& pass) {
  for (const std::size_t output : invocation.kernel.outputs) {
    Storage& storage = *invocation.operands[output].storage;
    if (storage.info.shape != *pass.shape && stores(invocation, pass, output))
      storage.record(storage.info.shape.rank != pass.shape->rank ? failure::output_rank
                                                                 : failure::output_size);
  }
}

/// The card resized an input into a temporary of the output's shape.
bool has_room_to_resize(const Invocation& invocation, const StreamInfo& input, const Shape& shape,
                        std::uint64_t& bytes) {
  for (const Element::Part& part : input.element.parts)
    bytes += stream_texture(part.leaf.type, shape).size_in_bytes();
  ResourcePool& pool = invocation.runtime.pools[input.card];
  if (pool.make_room(bytes))
    return true;
  const Diagnostic full = out_of_memory(pool.card(), "resizing " + describe(input), bytes, {});
  return invocation.refuse(failure::no_resize_temporary, full.message, full.hint);
}

bool check_input_shapes(const Invocation& invocation, const Pass& pass) {
  const bool resizes = !invocation.runtime.options.disable_resize;
  bool sizes_differ = false;
  std::uint64_t resized_bytes = 0;
  for (const std::size_t parameter : invocation.kernel.inputs) {
    if (!has_role(invocation, parameter, Role::Input))
      continue;
    const StreamInfo& input = stream_of(invocation, parameter);
    if (input.shape == *pass.shape)
      continue;
    if (input.shape.rank != pass.shape->rank)
      return invocation.refuse(
          failure::input_rank,
          fmt::format("AMD's runtime needs inputs of the first output's rank, but {} has rank {} "
                      "and {} has rank {}",
                      describe(input), input.shape.rank,
                      describe(stream_of(invocation, pass.first_output)), pass.shape->rank),
          "give the input axes of size 1, which are resized, or make it a gather array");
    sizes_differ = true;
    if (resizes && !has_room_to_resize(invocation, input, *pass.shape, resized_bytes))
      return false;
  }
  if (sizes_differ && !resizes)
    invocation.record(failure::input_not_resized);
  else if (sizes_differ && invocation.kernel.profile.sdk.resize_is_error)
    invocation.record(failure::input_resized);
  return true;
}

DomainRequest request_domain(const Invocation& invocation, const Pass& pass) {
  const auto& [handle, output] = invocation.operands[pass.first_output];
  const LoadedKernel& kernel = invocation.kernel;
  DomainRequest request{output->info.shape, invocation.call.domain_offset,
                        invocation.call.domain_size,
                        kernel.scatter && kernel.profile.has(Quirk::PaddingInstances)};
  if (const auto instances = invocation.instances_of(pass.first_output); instances && !request.size)
    request.size = {*instances, 1, 1};
  output->has_set_a_domain |= !handle->instances;

  if (!invocation.call.domain_size && !handle->instances && request.size &&
      (*request.size)[0] != request.output.sizes[0])
    invocation.runtime.notify(&RuntimeObserver::hit_quirk, Quirk::StickyExecDomain,
                              invocation.place());
  if (!request.size && count_instances(request) != request.output.count())
    invocation.runtime.notify(&RuntimeObserver::hit_quirk, Quirk::PaddingInstances,
                              invocation.place());
  return request;
}

/// AMD's runtime passed any domain on to the driver. No driver can have run one beyond these.
bool domain_is_possible(const Invocation& invocation, const DomainRequest& request) {
  const std::uint64_t instances = count_instances(request);
  const Point offset = request.offset.value_or(Point{});
  if (instances > limits::elements || std::max(offset[0], offset[1]) > limits::elements)
    return invocation.refuse(
        failure::cannot_run,
        fmt::format("its domain has {} instances from ({}, {}), and the chip has 2^26 positions",
                    instances, offset[0], offset[1]));
  if (instances > 0)
    return true;
  const std::string& kernel = invocation.kernel.source.name;
  const Diagnostic empty{Severity::Warning, invocation.place(),
                         fmt::format("kernel '{}' runs no instance: its domainSize is {}x{}",
                                     kernel, (*request.size)[0], (*request.size)[1]),
                         "the size of an unused axis is 1"};
  invocation.runtime.report_once("empty domain", empty);
  invocation.runtime.device.skip({kernel, empty, /*is_empty=*/true});
  return false;
}

/// Checks the pass and puts its boxes in the workspace. Returns its groups, or nothing if refused.
std::optional<std::uint32_t> plan(const Invocation& invocation, Pass& pass) {
  const StreamInfo& first_output = stream_of(invocation, pass.first_output);
  if (pass.shape != nullptr) {
    check_output_shapes(invocation, pass);
    if (!check_input_shapes(invocation, pass) || !invocation.may_set_domain_on(first_output))
      return std::nullopt;
    if (invocation.runtime.options.disable_resize)
      pass.shape = nullptr;
  }

  const DomainRequest request = request_domain(invocation, pass);
  if (!domain_is_possible(invocation, request))
    return std::nullopt;
  std::vector<Box>& boxes = invocation.runtime.workspace.domains;
  const std::uint32_t group_size = invocation.kernel.source.group_size;
  if (group_size == 0) {
    find_instances(request, boxes);
    return 0;
  }
  boxes.assign(1, {.extent = first_output.shape.extent()});
  return round_up(count_instances(request), group_size) / group_size;
}

void execute(const Invocation& invocation, std::uint64_t call, const CompiledKernel& compiled,
             const Pass& pass, std::uint32_t groups) {
  RuntimeState& runtime = invocation.runtime;
  const Workspace& workspace = runtime.workspace;
  runtime.workspace.bookkeeping.clear();
  const WriteCounter writes(invocation, stream_of(invocation, pass.first_output).shape.extent());
  bind_buffers(invocation, compiled.kernel, pass);
  for (const Box& domain : workspace.domains) {
    const Launch launch{
        compiled.executable.get(), workspace.buffers, workspace.constants, domain, groups,
        invocation.call.site};
    if (!runtime.observers.empty())
      runtime.notify(&RuntimeObserver::launching,
                     PassEvent{invocation.describe_call(call), compiled.kernel, launch,
                               stream_of(invocation, pass.first_output), pass.number});
    runtime.device.launch(compiled.kernel, launch, workspace.backings);
  }
  if (pass.number.value_or(0) == 0)
    writes.add_to_queries();
}

} // namespace

void launch(const Invocation& invocation) {
  ScatterTemporary temporary;
  if (!chip_can_run(invocation) || !temporary.reserve(invocation) || !allocate_outputs(invocation))
    return;

  const bool apart = passes_can_be_told_apart(invocation);
  const std::vector<Box>& domains = invocation.runtime.workspace.domains;
  const CompiledKernel* compiled = nullptr;
  std::uint64_t call = 0;
  for (unsigned number = 0; number < (apart ? invocation.kernel.passes : 1); ++number) {
    Pass pass = make_pass(invocation, apart ? std::optional(number) : std::nullopt);
    const std::optional<std::uint32_t> groups = plan(invocation, pass);
    if (!groups)
      continue;
    const bool is_first = compiled == nullptr;
    compiled = &invocation.compile(pass.shape);
    if (is_first) {
      call = invocation.runtime.device.begin_call();
      temporary.copy_in();
    }
    if (is_first || passes_see_each_other(invocation))
      take_snapshots(invocation, compiled->kernel,
                     !apart && domains.size() == 1 ? domains.data() : nullptr);
    execute(invocation, call, *compiled, pass, *groups);
  }
  if (compiled != nullptr)
    temporary.copy_out();
}

} // namespace brooksim
