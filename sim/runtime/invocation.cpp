#include "sim/runtime/invocation.h"

#include "sim/runtime/family.h"
#include "sim/runtime/layout.h"
#include "sim/runtime/other_format.h"
#include "sim/runtime/storage.h"

#include <fmt/format.h>

#include <cstdio>
#include <utility>

namespace brooksim {
namespace {

/// Runs `check` on each of the parameters that is given a stream, until it fails.
template <class Check>
bool all_streams(const Invocation& invocation, std::span<const std::size_t> parameters,
                 const Check& check) {
  for (const std::size_t parameter : parameters)
    if (!std::holds_alternative<ArrayArgument>(invocation.call.arguments[parameter]) &&
        !check(parameter, invocation.operands[parameter]))
      return false;
  return true;
}

bool are_valid(const Invocation& invocation, std::span<const std::size_t> parameters,
               const Failure& failure) {
  return all_streams(invocation, parameters, [&](std::size_t parameter, const Operand& operand) {
    return operand.storage != nullptr ||
           invocation.refuse(
               failure, fmt::format("'{}' is an invalid stream", invocation.name_of(parameter)),
               "a failed domain() or execDomain() gives one; its parent's errorLog() says why");
  });
}

bool are_on_card(const Invocation& invocation, std::span<const std::size_t> parameters,
                 const Failure& failure) {
  return all_streams(invocation, parameters, [&](std::size_t, const Operand& operand) {
    const StreamInfo& stream = operand.storage->info;
    return stream.card == invocation.call.card ||
           invocation.refuse(failure,
                             fmt::format("{} is on card {}, but this thread uses card {}",
                                         describe(stream), stream.card, invocation.call.card),
                             "assign() copies a stream from one card to another");
  });
}

bool prepare_inputs(const Invocation& invocation) {
  bool warned = false;
  const Location site = invocation.call.site;
  return all_streams(invocation, invocation.kernel.inputs, [&](std::size_t, const Operand& input) {
    Storage& storage = *input.storage;
    if (!allocate(storage, site)) {
      invocation.record(failure::input_unallocated);
      invocation.skip_for_want_of(storage);
      return false;
    }
    prepare_to_read(storage, site);
    if (!storage.written && storage.assigned_in_secret)
      invocation.runtime.notify(&RuntimeObserver::hit_quirk, Quirk::AssignLeavesUnwritten,
                                invocation.place());
    if (!storage.written && !std::exchange(warned, true))
      invocation.record(failure::input_unwritten);
    return true;
  });
}

/// AMD's test compares handles, so it misses a domain() or an execDomain() of the same stream.
bool aliasing_is_allowed(const Invocation& invocation) {
  const LoadedKernel& kernel = invocation.kernel;
  if (!kernel.profile.sdk.refuses_aliasing || invocation.runtime.options.permit_aliasing)
    return true;
  return all_streams(invocation, kernel.inputs, [&](std::size_t input, const Operand& operand) {
    for (const std::size_t output : kernel.outputs) {
      if (invocation.operands[output].handle != operand.handle)
        continue;
      return invocation.refuse(
          failure::aliasing,
          fmt::format("{} is both the input '{}' and the output '{}', which SDK {} refuses",
                      describe(operand.storage->info), invocation.name_of(input),
                      invocation.name_of(output), kernel.profile.sdk.name),
          "set BRT_PERMIT_READ_WRITE_ALIASING, or leave out --sdk");
    }
    return true;
  });
}

/// Decides between the plain shader and the one with address translation.
bool choose_shader(Invocation& invocation) {
  const LoadedKernel& kernel = invocation.kernel;
  const StreamInfo* translated = nullptr;
  const auto is_plain = [&](std::size_t, const Operand& operand) {
    if (is_translated(operand.storage->info.shape))
      translated = &operand.storage->info;
    return translated == nullptr;
  };
  invocation.translated = !all_streams(invocation, std::span(kernel.outputs).first(1), is_plain) ||
                          !all_streams(invocation, kernel.inputs, is_plain) ||
                          kernel.source.group_size > 0;
  if (!invocation.translated || kernel.profile.address_translation)
    return true;

  const std::string cause =
      translated == nullptr ? "it has a GroupSize"
      : translated->shape.rank == 1
          ? fmt::format("{} is longer than the chip's {}", describe(*translated), limits::side)
          : fmt::format("{} has more than the chip's two dimensions", describe(*translated));
  return invocation.refuse(failure::no_translation,
                           cause + ", which needs address translation, and -r turned that off",
                           "leave out -r");
}

bool admit(Invocation& invocation) {
  const LoadedKernel& kernel = invocation.kernel;
  return are_valid(invocation, kernel.outputs, failure::invalid_output) &&
         are_valid(invocation, kernel.inputs, failure::invalid_input) &&
         are_on_card(invocation, kernel.outputs, failure::output_elsewhere) &&
         are_on_card(invocation, kernel.inputs, failure::input_elsewhere) &&
         !(kernel.source.pushes() && pack_nothing(invocation)) && prepare_inputs(invocation) &&
         aliasing_is_allowed(invocation) && choose_shader(invocation);
}

/// From here on the outputs count as written, even if a later check stops the kernel.
void run(const Invocation& invocation) {
  const auto for_each_output = [&](const auto& act) {
    for (const std::size_t output : invocation.kernel.outputs)
      act(*invocation.operands[output].storage);
  };
  const typed::Kernel& source = invocation.kernel.source;
  const auto prepare = source.discards ? prepare_to_read : prepare_to_write;
  for_each_output([&](Storage& output) { prepare(output, invocation.call.site); });
  if (source.is_reduction)
    reduce(invocation);
  else if (source.pushes())
    pack(invocation);
  else
    launch(invocation);
  for_each_output([](Storage& output) { output.being_written = true; });
  for_each_output([&](Storage& output) { publish(output, invocation.call.site); });
  for_each_output([](Storage& output) { output.being_written = false; });
}

} // namespace

void Invocation::record(const Failure& failure) const {
  for (const std::size_t output : kernel.outputs)
    if (Storage* storage = operands[output].storage)
      storage->record(failure);
}

bool Invocation::refuse(const Failure& failure, std::string_view why, std::string hint) const {
  record(failure);
  const Diagnostic cause{.location = place(),
                         .message =
                             fmt::format("kernel '{}' is not run: {}", kernel.source.name, why),
                         .hint = std::move(hint)};
  runtime.refuse(failure, cause);
  const bool has_invalid_stream =
      &failure == &failure::invalid_input || &failure == &failure::invalid_output;
  runtime.device.skip(
      {kernel.source.name, cause, has_invalid_stream && runtime.last_invalid_domain_was_empty});
  return false;
}

void Invocation::skip_for_want_of(const Storage& storage) const {
  runtime.device.skip({kernel.source.name,
                       {.location = place(),
                        .message = fmt::format("kernel '{}' is not run: {} could not be allocated",
                                               kernel.source.name, describe(storage.info))}});
}

const CompiledKernel& Invocation::compile(const Shape* shape, bool counts_pushes) const {
  std::vector<core::Bits>& constants = runtime.workspace.constants;
  Variant& variant = runtime.workspace.variant;
  variant.translated = translated;
  variant.mark_hazards = runtime.options.mark_hazards && !counts_pushes;
  variant.counts_pushes = counts_pushes;
  variant.marks_writes = marks_writes() && !counts_pushes;
  variant.has_fourth_axis = shape != nullptr && shape->rank == 4 &&
                            (kernel.profile.sdk.indexof_names_element || variant.mark_hazards);
  variant.constant_arrays.clear();
  variant.resized_inputs.clear();
  constants.clear();
  for (const std::size_t input : kernel.inputs) {
    if (std::holds_alternative<ArrayArgument>(call.arguments[input])) {
      variant.constant_arrays.push_back(input);
    } else if (shape != nullptr && kernel.parameters[input].source.role == typed::Role::Input) {
      if (const Shape& own = operands[input].storage->info.shape; own != *shape)
        variant.resized_inputs.push_back(plan_resize(input, own.sizes, shape->sizes, constants));
    }
  }
  if (variant.has_fourth_axis) {
    constants.push_back(shape->sizes[2]);
    for (const ResizedInput& input : variant.resized_inputs)
      constants.push_back(operands[input.parameter].storage->info.shape.sizes[2]);
  }
  kernel.append_constants(call, operands, constants);
  return kernel.compile(runtime.device.engine(), variant);
}

CallEvent Invocation::describe_call(std::uint64_t number) const {
  Workspace& workspace = runtime.workspace;
  workspace.technique = {translated, workspace.variant.constant_arrays};
  workspace.streams.clear();
  for (const auto& [handle, storage] : operands)
    workspace.streams.push_back(storage ? PassedStream{&storage->info, storage->written}
                                        : PassedStream{});
  return {number, kernel.source, kernel.profile, call, workspace.technique, workspace.streams};
}

std::optional<std::uint32_t> Invocation::instances_of(std::size_t output) const {
  const auto& [handle, storage] = operands[output];
  return handle != nullptr && handle->instances ? handle->instances : storage->sticky_instances;
}

bool Invocation::may_set_domain_on(const StreamInfo& stream) const {
  return stream.shape.rank <= 2 || (!call.domain_offset && !call.domain_size) ||
         refuse(failure::domain_rank,
                fmt::format("AMD's runtime takes domainOffset and domainSize for up to two "
                            "dimensions, and {} has {}",
                            describe(stream), stream.shape.rank));
}

void invoke(RuntimeState& runtime, LoadedKernel& kernel, const Call& call) {
  kernel.check(call);
  if (call.card >= runtime.pools.size())
    throw Error(call.site, fmt::format("there is no card {}", call.card));
  if (kernel.outputs.empty())
    return;

  // A reduction to a variable goes through a stream that the program never sees.
  std::optional<Storage> hidden;
  void* result = nullptr;
  std::vector<Operand>& operands = runtime.workspace.operands;
  operands.assign(call.arguments.size(), {});
  for (std::size_t index = 0; index < operands.size(); ++index) {
    const Argument& argument = call.arguments[index];
    if (const auto* stream = std::get_if<const Stream*>(&argument); stream && (*stream)->valid()) {
      operands[index] = {(*stream)->state(), (*stream)->state()->storage.get()};
    } else if (const auto* variable = std::get_if<ResultArgument>(&argument)) {
      const LoadedKernel::Parameter& parameter = kernel.parameters[index];
      result = variable->variable;
      operands[index].storage = &hidden.emplace(
          runtime, StreamInfo{parameter.element, Shape{}, call.card, parameter.source.name});
    }
  }

  Invocation invocation{runtime, kernel, call, operands};
  if (!admit(invocation))
    return;
  std::optional<Storage> converted;
  adapt_other_formats(invocation, converted);
  run(invocation);
  runtime.scratch.release_all();
  if (hidden && hidden->is_allocated())
    download(*hidden, result, call.site);
}

} // namespace brooksim
