// The call of a reduce kernel: its checks, its plan, and the bugs of AMD's runtime.
#include "sim/runtime/binder.h"
#include "sim/runtime/layout.h"
#include "sim/runtime/reduction_plan.h"
#include "sim/runtime/storage.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace brooksim {
namespace {

/// A call of a reduce kernel, which has one input stream and one output.
struct Reducer : Invocation {
  Storage& input;
  Storage& output;
  std::vector<ReductionPass>& passes;

  std::string what() const {
    return fmt::format("the reduction of {} to {}", describe(input.info),
                       to_string(output.info.shape));
  }

  /// An extent that a pass works on, as a shape of the input's rank.
  Shape shape_of(const Extent& extent) const {
    return Shape(std::span(extent).first(std::min<std::size_t>(input.info.shape.rank, 3)));
  }

  /// "640 -> 320 -> 64"
  std::string progress() const {
    std::string text = to_string(input.info.shape);
    for (const ReductionPass& pass : passes)
      text += " -> " + to_string(shape_of(pass.output));
    return text;
  }
};

bool check_ranks(const Reducer& reducer) {
  return reducer.output.info.shape.rank <= reducer.input.info.shape.rank ||
         reducer.refuse(failure::reduction_rank,
                        fmt::format("{} would raise its rank", reducer.what()));
}

bool is_divisible(const Reducer& reducer) {
  const Shape &input = reducer.input.info.shape, &output = reducer.output.info.shape;
  return std::ranges::equal(input.sizes, output.sizes,
                            [](std::uint32_t in, std::uint32_t out) { return in % out == 0; });
}

/// The card sees z and w as one long axis, and folds only neighbours on it.
void require_three_axes(const Reducer& reducer) {
  const Shape &input = reducer.input.info.shape, &output = reducer.output.info.shape;
  if (output.sizes[2] > 1 && input.sizes[3] > output.sizes[3])
    throw Error(reducer.place(),
                reducer.what() + " folds the fourth axis but keeps the third, and AMD's shader "
                                 "has only three",
                "merge two axes of both streams into one");
}

/// The Specification says that `s<h, w>` into `t<h>` folds each row. The runtime pairs x with x.
std::optional<std::string> advice_on_rows(const Reducer& reducer) {
  const Shape &input = reducer.input.info.shape, &output = reducer.output.info.shape;
  const std::uint32_t rows = input.sizes[1];
  if (input.rank != 2 || output != Shape{rows} || rows == 1 || rows == input.sizes[0])
    return std::nullopt;
  return fmt::format("to fold each row, declare the output as <{}, 1>", rows);
}

std::string advice(const Reducer& reducer) {
  return advice_on_rows(reducer).value_or(
      "each size of the input must be a multiple of the output's");
}

bool temporary_fits(const Reducer& reducer, const Extent& input, const Extent& temporary) {
  ResourcePool& pool = reducer.input.pool();
  if (pool.card().capacity() == 0)
    return true;
  const auto bytes = [&](const Extent& extent) {
    return stream_texture(reducer.input.buffer(0).format, reducer.shape_of(extent)).size_in_bytes();
  };
  return pool.make_room(bytes(temporary) + (reducer.passes.empty() ? 0 : bytes(input)));
}

[[noreturn]] void exit_as_the_old_runtime(const Reducer& reducer) {
  const Sdk& sdk = reducer.kernel.profile.sdk;
  relay("Failed to find usable kernel fragment to implement requested reduction.\n");
  report({.location = reducer.place(),
          .message =
              fmt::format("{} stops at {}: SDK {} folds 2 to {} elements a pass, and none of "
                          "these factors fits",
                          reducer.what(), reducer.progress(), sdk.name, *sdk.max_reduction_factor),
          .hint = "pad the stream to a power of two times its target, or leave out --sdk"});
  throw RuntimeExit{1};
}

/// Fills `reducer.passes`, or ends the program as AMD's runtime did.
void plan(const Reducer& reducer) {
  const Extent input = reducer.input.info.shape.extent();
  const Extent output = reducer.output.info.shape.extent();
  const std::optional<unsigned> max_factor = reducer.kernel.profile.sdk.max_reduction_factor;
  const auto fits = [&](const Extent& from, const Extent& to) {
    return temporary_fits(reducer, from, to);
  };
  const PlanOutcome outcome =
      max_factor ? plan_by_small_factors(input, output, *max_factor, reducer.passes)
                 : plan_by_primes(input, output, fits, reducer.passes);

  switch (outcome) {
  case PlanOutcome::Complete: break;
  case PlanOutcome::NoUsableFactor: exit_as_the_old_runtime(reducer);
  case PlanOutcome::Hangs:
    throw Error(
        reducer.place(),
        fmt::format("{} never ends: AMD's runtime hangs at {}", reducer.what(), reducer.progress()),
        advice(reducer));
  case PlanOutcome::DividesByZero:
    throw Error(reducer.place(),
                fmt::format("{} would lengthen an axis: AMD's runtime crashes, dividing by zero",
                            reducer.what()),
                advice(reducer));
  }
}

/// The box, from the input's first element, that the passes read.
Extent folded_part(const Reducer& reducer) {
  Extent part = reducer.passes.empty() ? Extent{} : reducer.passes.back().output;
  for (const ReductionPass& pass : reducer.passes)
    std::ranges::transform(part, pass.factor, part.begin(), std::multiplies{});
  return part;
}

/// Points out a plan that is unlikely to be what the program meant.
void warn_of_surprises(const Reducer& reducer) {
  const auto warning = [&](std::string_view problem, std::string hint) {
    return Diagnostic{Severity::Warning, reducer.place(),
                      fmt::format("{} {}", reducer.what(), problem), std::move(hint)};
  };
  const char* const idle = "has nothing to fold, so AMD's runtime leaves the result as it was";
  if (!is_divisible(reducer)) {
    reducer.record(failure::not_divisible);
    const Diagnostic problem =
        warning(reducer.passes.empty() ? idle : "leaves elements out", advice(reducer));
    reducer.runtime.refuse(failure::not_divisible, problem);
    reducer.runtime.notify(
        &RuntimeObserver::dropped,
        DropEvent{reducer.kernel.source, reducer.input.info, folded_part(reducer), problem});
  } else if (reducer.passes.empty()) {
    reducer.runtime.notify(&RuntimeObserver::hit_quirk, Quirk::IdleReduction, reducer.place());
    reducer.runtime.report_once(
        "idle",
        warning(idle, fmt::format("{}, or {}", describe(Quirk::IdleReduction).remedy,
                                  reducer.kernel.profile.how_to_switch_off(Quirk::IdleReduction))));
  } else if (const std::optional<std::string> hint = advice_on_rows(reducer)) {
    reducer.runtime.report_once(
        "rows",
        warning("folds whole columns, and not rows as the Specification says: AMD's runtime "
                "pairs the axes from x up",
                *hint));
  }
}

/// A launch domain counts in elements of the output, and is scaled up for the earlier passes.
/// Returns whether anything is left to compute.
bool restrict_to_domain(const Reducer& reducer) {
  const Shape& shape = reducer.output.info.shape;
  const Point offset = reducer.call.domain_offset.value_or(Point{});
  Extent size = reducer.call.domain_size.value_or(shape.extent());
  if (const auto instances = reducer.instances_of(reducer.kernel.outputs.front());
      instances && !reducer.call.domain_size)
    size[0] = *instances;

  for (unsigned axis = 0; axis < (is_translated(shape) ? 1 : 2); ++axis) {
    const std::uint32_t limit = shape.sizes[axis];
    if (offset[axis] >= limit || size[axis] == 0)
      return false;
    for (ReductionPass& pass : reducer.passes) {
      const std::uint32_t scale = pass.output[axis] / limit;
      pass.domain.origin[axis] = offset[axis] * scale;
      pass.domain.extent[axis] = std::min(size[axis], limit - offset[axis]) * scale;
    }
  }
  return true;
}

/// The constant that the shader takes for its factor under Quirk::ReductionConstantOrder: the last
/// one declared before the input. The rest of its slot holds zeros.
std::optional<Extent> misplaced_factor(const Reducer& reducer) {
  if (!reducer.kernel.profile.has(Quirk::ReductionConstantOrder))
    return std::nullopt;
  for (std::size_t index = reducer.kernel.reduced; index-- > 0;)
    if (const auto* constant = std::get_if<ConstantArgument>(&reducer.call.arguments[index])) {
      Extent factor{};
      std::memcpy(factor.data(), constant->value,
                  std::min(sizeof factor, reducer.kernel.parameters[index].element.size));
      return factor;
    }
  return std::nullopt;
}

/// With a factor whose z is 0 the shader's loops never run. Each pass just fetches the element at
/// p * factor, clamped, so one copy for each output element gives the result.
void fetch_without_folding(const Reducer& reducer, const Extent& factor) {
  reducer.runtime.notify(&RuntimeObserver::hit_quirk, Quirk::ReductionConstantOrder,
                         reducer.place());
  if (factor[2] != 0)
    throw Error(
        reducer.place(),
        fmt::format("AMD's runtime makes kernel '{}' fold blocks of {}x{}x{}, the bits of a "
                    "constant, and the card hangs or reads garbage",
                    reducer.kernel.source.name, factor[0], factor[1], factor[2]),
        std::string(describe(Quirk::ReductionConstantOrder).remedy));

  const auto source_of = [&](Point point) {
    for (std::size_t pass = reducer.passes.size(); pass-- > 0;) {
      const Extent input =
          pass > 0 ? reducer.passes[pass - 1].output : reducer.input.info.shape.extent();
      for (unsigned axis = 0; axis < 3; ++axis)
        point[axis] = std::clamp<std::int64_t>(
            static_cast<std::int32_t>(point[axis] * factor[axis]), 0, input[axis] - 1);
    }
    return point;
  };
  const auto& [origin, extent] = reducer.passes.back().domain;
  for (std::uint32_t i = 0; i < volume(extent); ++i) {
    const Point point{origin[0] + i % extent[0], origin[1] + i / extent[0] % extent[1],
                      i / extent[0] / extent[1]};
    for (std::size_t field = 0; field < reducer.output.resources.size(); ++field)
      reducer.runtime.device.engine().copy(reducer.input.buffer(field), {source_of(point)},
                                           reducer.output.buffer(field), {point});
  }
}

void execute(const Reducer& reducer) {
  RuntimeState& runtime = reducer.runtime;
  std::vector<Buffer*>& buffers = runtime.workspace.buffers;
  buffers.clear();
  for (const Storage* storage : {&reducer.input, &reducer.output})
    for (const Resource* resource : storage->resources)
      buffers.push_back(resource->buffer.get());
  const CompiledKernel& compiled = reducer.compile();
  bind_gathers(reducer, compiled.kernel);

  const std::size_t leaves = reducer.input.resources.size();
  const Reduction reduction{.executable = compiled.executable.get(),
                            .input = std::span(buffers).first(leaves),
                            .output = std::span(buffers).subspan(leaves, leaves),
                            .constants = runtime.workspace.constants,
                            .passes = reducer.passes,
                            .call_site = reducer.call.site,
                            .gathers = std::span(buffers).subspan(2 * leaves)};
  const std::uint64_t call = runtime.device.begin_call();
  if (!runtime.observers.empty())
    runtime.notify(&RuntimeObserver::reducing,
                   FoldEvent{reducer.describe_call(call), reducer.passes});
  runtime.device.reduce(compiled.kernel, reduction, reducer.input.resources[0]->label,
                        reducer.output.resources[0]->label, runtime.workspace.backings);
}

/// The driver refuses to run a shader that has a name with nothing bound to it.
bool binds_every_field(const Reducer& reducer) {
  constexpr Quirk quirk = Quirk::ReductionFirstField;
  const Profile& profile = reducer.kernel.profile;
  if (reducer.input.info.element.parts.size() == 1 || !profile.has(quirk))
    return true;
  reducer.runtime.notify(&RuntimeObserver::hit_quirk, quirk, reducer.place());
  return reducer.refuse(
      failure::cannot_run, describe(quirk).effect,
      fmt::format("{}, or {}", describe(quirk).remedy, profile.how_to_switch_off(quirk)));
}

} // namespace

void reduce(const Invocation& invocation) {
  const Reducer reducer{invocation, *invocation.operands[invocation.kernel.reduced].storage,
                        *invocation.operands[invocation.kernel.outputs.front()].storage,
                        invocation.runtime.workspace.passes};
  if (!check_ranks(reducer) || !reducer.may_set_domain_on(reducer.input.info))
    return;
  // With equal counts AMD's runtime ran no pass, and did not even allocate the output.
  const Shape &from = reducer.input.info.shape, &to = reducer.output.info.shape;
  const bool folds = from.count() > to.count();
  const bool copies = from.sizes == to.sizes && !reducer.kernel.profile.has(Quirk::IdleReduction);
  if (folds && !binds_every_field(reducer))
    return;
  if ((folds || copies || find_obstacle(reducer.output.info, reducer.runtime.profile.chip)) &&
      !allocate(reducer.output, reducer.call.site)) {
    reducer.skip_for_want_of(reducer.output);
    return reducer.record(failure::output_unallocated);
  }

  require_three_axes(reducer);
  if (copies) // A block of one element skips the body.
    reducer.passes.assign(1, {{1, 1, 1}, to.extent(), {.extent = to.extent()}});
  else
    plan(reducer);
  warn_of_surprises(reducer);
  if (reducer.passes.empty() || !restrict_to_domain(reducer))
    return;
  if (const std::optional<Extent> factor = misplaced_factor(reducer); factor && !copies)
    fetch_without_folding(reducer, *factor);
  else
    execute(reducer);
}

} // namespace brooksim
