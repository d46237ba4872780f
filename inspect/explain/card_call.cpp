#include "inspect/explain/card_call.h"

#include "sim/runtime/host_value.h"
#include "sim/runtime/texture.h"

#include <fmt/core.h>

#include <algorithm>

namespace brooksim::explain {
namespace {

using core::Access;
using typed::Role;

/// Hands out the slots of the constant buffers. Each C array has a buffer of its own, and all other
/// constants share the one after those.
class Slots {
public:
  Slots(const CallEvent& event, std::vector<Slot>& slots) : event_(event), slots_(slots) {
    for (std::size_t index = 0; index < event.call.arguments.size(); ++index)
      if (const auto* array = std::get_if<ArrayArgument>(&event.call.arguments[index]))
        add_array(*event.source.parameters[index], array->elements);
  }

  /// Does nothing unless the parameter is a constant.
  void add_constant(std::size_t parameter) {
    const typed::Variable& variable = *event_.source.parameters[parameter];
    if (const auto* constant = std::get_if<ConstantArgument>(&event_.call.arguments[parameter]))
      add_element(element_of(variable.type), static_cast<const std::byte*>(constant->value),
                  variable.name);
  }

  void add_integers(std::initializer_list<std::uint32_t> values, std::string meaning) {
    slots_.push_back(
        {buffer_, index_++, Scalar::Int, {values.begin(), values.end()}, std::move(meaning)});
  }

  /// What address translation needs to know of a stream.
  void add_shapes(const Shape& shape, std::string_view name) {
    const Surface surface = surface_of(shape);
    add_integers({shape.sizes[0], shape.sizes[1], shape.sizes[2], shape.sizes[3]},
                 fmt::format("stream shape of {}", name));
    add_integers({surface.width, surface.height, 1, 1}, fmt::format("buffer shape of {}", name));
  }

private:
  void add_element(const Element& element, const std::byte* bytes, const std::string& name) {
    for (const auto& [leaf, offset] : element.parts) {
      const Scalar scalar = leaf.type.scalar;
      Slot& slot = slots_.emplace_back(Slot{buffer_, index_++, scalar, {}, name + leaf.path});
      for (unsigned component = 0; component < leaf.type.width; ++component)
        slot.values.push_back(number_at(scalar, bytes + offset + component * size_of(scalar)));
    }
  }

  void add_array(const typed::Variable& array, const void* elements) {
    const Element element = element_of(array.type);
    std::size_t length = 1;
    for (const std::uint32_t size : array.dimensions)
      length *= size;
    for (std::size_t i = 0; i < length; ++i)
      add_element(element, static_cast<const std::byte*>(elements) + i * element.size,
                  fmt::format("element {} of {}", i, array.name));
    for (Slot& slot : slots_)
      slot.in_array = true;
    ++buffer_;
    index_ = 0;
  }

  const CallEvent& event_;
  std::vector<Slot>& slots_;
  unsigned buffer_ = 0, index_ = 0;
};

CardCall start_call(const CallEvent& event, unsigned passes) {
  return {event.number,
          event.source.name,
          event.call.site.file != nullptr ? event.call.site : event.source.location,
          event.source.is_reduction,
          event.translated,
          event.source.group_size,
          passes};
}

/// Under address translation a box is a run of elements, which takes up to three rectangles.
std::vector<Rectangle> rectangles_of(const Box& box, const Shape& output) {
  if (!is_translated(output))
    return {{box.origin[0], box.origin[1], box.extent[0], box.extent[1]}};
  const Surface surface = surface_of(output);
  const Extent extent = output.extent();
  if (box == Box{.extent = extent})
    return {{0, 0, surface.width, surface.height}};

  std::vector<Rectangle> rectangles;
  std::uint32_t first = (box.origin[2] * extent[1] + box.origin[1]) * extent[0] + box.origin[0];
  for (std::uint32_t left = volume(box.extent); left > 0;) {
    const std::uint32_t x = first % surface.width;
    const std::uint32_t width = std::min(left, surface.width - x);
    const std::uint32_t height = width == surface.width ? left / width : 1;
    rectangles.push_back({x, first / surface.width, width, height});
    first += width * height;
    left -= width * height;
  }
  return rectangles;
}

Resource describe_memory(const core::MemoryInfo& memory, const Binding& binding,
                         const Shape& first_output) {
  const Shape& shape = binding.stream->shape;
  Resource resource{memory.access, {},    memory.name,      binding.stream->name,
                    memory.format, shape, surface_of(shape)};
  if (memory.is_resized) {
    resource.access = Access::Input;
    resource.surface = surface_of(first_output);
    resource.remarks.push_back("resized to " + to_string(first_output) + " by an extra pass");
  }
  if (memory.access == Access::Scatter && scatters_through_temporary(memory.format, shape))
    resource.remarks.push_back(
        fmt::format("through a temporary of 16-byte cells, {}",
                    binding.written ? "filled from the stream first" : "which nothing clears"));
  if (!binding.written && (memory.access == Access::Input || memory.access == Access::Gather))
    resource.remarks.emplace_back("never written");
  return resource;
}

void add_resources(const LaunchEvent& event, unsigned pass, std::vector<Resource>& resources) {
  const Shape& shape = event.first_output.shape;
  unsigned inputs = 0, outputs = 0;
  for (std::size_t index = 0; index < event.bindings.size(); ++index) {
    const core::MemoryInfo& memory = event.kernel.memories[index];
    const unsigned output = memory.access == Access::Output ? outputs++ : 0;
    if (event.bindings[index].stream == nullptr ||
        (memory.access == Access::Output && output / limits::outputs_per_pass != pass))
      continue;
    resources.push_back(describe_memory(memory, event.bindings[index], shape));
    resources.back().binding = memory.access == Access::Scatter ? "g[]"
                               : memory.access == Access::Output
                                   ? fmt::format("o{}", output % limits::outputs_per_pass)
                                   : fmt::format("i{}", inputs++);
  }
}

void add_constants(const LaunchEvent& event, std::vector<Slot>& constants) {
  const auto& parameters = event.source.parameters;
  const auto shape_of = [&](std::size_t parameter) -> const Shape* {
    const auto memory =
        std::ranges::find(event.kernel.memories, parameter, &core::MemoryInfo::parameter);
    const StreamInfo* stream = event.bindings[memory - event.kernel.memories.begin()].stream;
    return stream != nullptr ? &stream->shape : nullptr;
  };
  const auto scatter = std::ranges::find_if(
      parameters, [](const auto& parameter) { return parameter->role == Role::Scatter; });

  Slots slots(event, constants);
  for (std::size_t index = 0; index < parameters.size(); ++index) {
    slots.add_constant(index);
    const Role role = parameters[index]->role;
    const bool is_read_by_position =
        role == Role::Gather || (role == Role::Input && scatter != parameters.end());
    if (event.translated && is_read_by_position && shape_of(index) != nullptr)
      slots.add_shapes(*shape_of(index), parameters[index]->name);
  }
  if (scatter != parameters.end() && (*scatter)->dimensions.size() == 2)
    slots.add_integers({surface_of(*shape_of(scatter - parameters.begin())).pitch},
                       "pitch of " + (*scatter)->name);
  if (event.translated)
    slots.add_shapes(event.first_output.shape, "the first output");
}

const typed::Variable& parameter_with(const typed::Kernel& kernel, Role role) {
  return **std::ranges::find_if(kernel.parameters,
                                [&](const auto& parameter) { return parameter->role == role; });
}

/// Adds one resource for each leaf of a reduction's input or output.
void add_leaves(const StreamInfo& stream, Access access, const typed::Variable& parameter,
                std::vector<Resource>& resources) {
  const char kind = access == Access::Input ? 'i' : 'o';
  unsigned number = 0;
  for (const auto& [leaf, offset] : stream.element.parts)
    resources.push_back({access, fmt::format("{}{}", kind, number++), parameter.name + leaf.path,
                         stream.name, leaf.type, stream.shape, surface_of(stream.shape)});
}

} // namespace

std::optional<CardCall> card_call(const LaunchEvent& event) {
  const Box& domain = event.launch.domain;
  const Shape& shape = event.first_output.shape;
  if (domain.origin[2] >= shape.extent()[2] && !event.call.domain_offset && !event.call.domain_size)
    return std::nullopt;

  CardCall call = start_call(event, event.passes);
  for (unsigned number = 0; number < event.passes; ++number) {
    if (event.pass.value_or(number) != number)
      continue;
    CardPass& pass = call.passes.emplace_back(CardPass{number + 1, {}, event.launch.groups});
    if (pass.groups == 0)
      pass.domain = rectangles_of(domain, shape);
    add_resources(event, number, pass.resources);
    add_constants(event, pass.constants);
  }
  return call;
}

CardCall card_call(const ReductionEvent& event) {
  const typed::Variable& input_parameter = parameter_with(event.source, Role::Input);
  const std::span<const ReductionPass> steps = event.reduction.passes;
  CardCall call = start_call(event, steps.size());
  StreamInfo input = event.input;
  const bool is_to_variable =
      std::ranges::any_of(event.call.arguments, [](const Argument& argument) {
        return std::holds_alternative<ResultArgument>(argument);
      });
  for (const ReductionPass& step : steps) {
    const auto shape_of = [&](const Extent& extent) {
      return Shape(std::span(extent).first(std::min(input.shape.rank, 3U)));
    };
    const StreamInfo output =
        &step == &steps.back() ? event.output : StreamInfo{input.element, shape_of(step.output)};
    CardPass& pass = call.passes.emplace_back();
    pass.number = call.passes.size();
    pass.block = shape_of(step.factor);
    pass.domain = rectangles_of(step.domain, output.shape);
    add_leaves(input, Access::Input, input_parameter, pass.resources);
    add_leaves(output, Access::Output, parameter_with(event.source, Role::Reduce), pass.resources);

    Slots slots(event, pass.constants);
    for (std::size_t index = 0; index < event.source.parameters.size(); ++index) {
      slots.add_constant(index);
      if (event.source.parameters[index].get() != &input_parameter)
        continue;
      // The old SDK had a shader for each factor instead.
      if (event.profile.sdk.max_reduction_factor == 0)
        slots.add_integers({step.factor[0], step.factor[1], step.factor[2], 1},
                           "reduction factor: the elements folded along x, y and z");
      if (event.translated)
        slots.add_shapes(input.shape, "the pass's input");
    }
    if (event.translated)
      slots.add_shapes(output.shape, "the pass's output");
    input = output;
  }
  if (is_to_variable)
    for (Resource& resource : call.passes.back().resources)
      if (resource.access == Access::Output) {
        resource.stream.clear();
        resource.remarks.emplace_back("then copied to the host's variable");
      }
  return call;
}

} // namespace brooksim::explain
