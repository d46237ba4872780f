#include "tools/explain/card_call.h"

#include "sim/runtime/host_value.h"

#include <fmt/format.h>

#include <algorithm>

namespace brooksim::explain {
namespace {

using core::Access;
using typed::Role;

/// The streams of one pass.
struct PassStreams {
  const CallEvent& event;
  std::span<const PassedStream> streams; ///< By parameter.
  const Shape& first_output;
  Extent factor{}; ///< In a reduction.
};

PassArguments arguments_of(const PassStreams& pass) {
  PassArguments arguments{.first_output = pass.first_output, .factor = pass.factor};
  for (std::size_t i = 0; i < pass.streams.size(); ++i) {
    const typed::Variable& parameter = *pass.event.source.parameters[i];
    const Argument& argument = pass.event.call.arguments[i];
    if (const auto* constant = std::get_if<ConstantArgument>(&argument))
      arguments.parameters.emplace_back(host_cells(parameter.stored_type(), constant->value, 1));
    else if (const auto* array = std::get_if<ArrayArgument>(&argument))
      arguments.parameters.emplace_back(
          host_cells(parameter.stored_type(), array->elements, array_length(parameter)));
    else
      arguments.parameters.emplace_back(pass.streams[i].info->shape);
  }
  return arguments;
}

std::vector<double> numbers_in(const Cell& cell, Numeric type) {
  const std::size_t stride = std::max(size_of(type.scalar), sizeof cell[0]);
  std::vector<double> numbers(type.width);
  for (unsigned component = 0; component < type.width; ++component)
    numbers[component] =
        number_at(type.scalar, &std::as_bytes(std::span(cell))[component * stride]);
  return numbers;
}

Numeric type_of(const typed::Kernel& kernel, const BoundConstant& constant) {
  if (constant.contents == BoundConstant::Contents::Value)
    return leaves(kernel.parameters[*constant.parameter]->type)[constant.leaf].type;
  return {Scalar::Int, constant.contents == BoundConstant::Contents::Pitch ? 1U : 4U};
}

void add_constants(const PassStreams& streams, const Bindings& bindings, CardPass& pass) {
  const typed::Kernel& kernel = streams.event.source;
  pass.constant_buffers = constant_buffers(bindings, arguments_of(streams));
  unsigned buffer = 0;
  const auto add = [&](unsigned index, Numeric type, std::string meaning) {
    pass.constants.push_back({buffer, index, type.scalar,
                              numbers_in(pass.constant_buffers[buffer][index], type),
                              std::move(meaning), buffer < bindings.arrays.size()});
  };
  for (; buffer < bindings.arrays.size(); ++buffer) {
    const typed::Variable& array = *kernel.parameters[bindings.arrays[buffer]];
    const std::vector<Leaf> parts = leaves(array.type);
    for (unsigned index = 0; index < pass.constant_buffers[buffer].size(); ++index) {
      const auto& [path, type] = parts[index % parts.size()];
      add(index, type, fmt::format("element {} of {}{}", index / parts.size(), array.name, path));
    }
  }
  for (unsigned index = 0; const BoundConstant& constant : bindings.constants)
    add(index++, type_of(kernel, constant), describe(kernel, constant));
}

PassBuffer describe_buffer(const PassStreams& pass, const BoundStream& bound) {
  const typed::Variable& parameter = *pass.event.source.parameters[bound.parameter];
  const StreamInfo& stream = *pass.streams[bound.parameter].info;
  const Leaf leaf = leaves(parameter.type)[bound.leaf];
  const Access access = parameter.role == Role::Input     ? Access::Input
                        : parameter.role == Role::Gather  ? Access::Gather
                        : parameter.role == Role::Scatter ? Access::Scatter
                                                          : Access::Output;
  return {access,
          bound.binding,
          parameter.name + leaf.path,
          stream.name,
          stream.element.parts[bound.leaf].leaf.type,
          stream.shape,
          surface_of(stream.shape)};
}

void add_remarks(const PassEvent& event, std::size_t parameter, PassBuffer& buffer) {
  const bool written = event.streams[parameter].written;
  const auto is_resized = [&](const core::MemoryInfo& memory) {
    return memory.parameter == parameter && memory.is_resized;
  };
  if (std::ranges::any_of(event.kernel.memories, is_resized)) {
    buffer.surface = surface_of(event.first_output.shape);
    buffer.remarks.push_back("resized to " + to_string(event.first_output.shape) +
                             " by an extra pass");
  }
  if (buffer.access == Access::Scatter && scatters_through_temporary(buffer.format, buffer.shape))
    buffer.remarks.push_back(
        fmt::format("through a temporary of 16-byte cells, {}",
                    written ? "filled from the stream first" : "which nothing clears"));
  if (event.source.parameters[parameter]->push_limit)
    buffer.remarks.emplace_back("packed; a launch before this one counted the pushes");
  if (!written && buffer.binding.kind == Binding::Kind::Input)
    buffer.remarks.emplace_back("never written");
}

CardCall start_call(const CallEvent& event, unsigned passes) {
  return {event.number,
          event.source.name,
          event.call.site.file != nullptr ? event.call.site : event.source.location,
          event.source.is_reduction,
          event.technique.translated,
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

std::size_t parameter_with(const typed::Kernel& kernel, Role role) {
  return std::ranges::find(kernel.parameters, role, &typed::Variable::role) -
         kernel.parameters.begin();
}

} // namespace

bool is_padding(const PassEvent& event) {
  return event.launch.domain.origin[2] >= event.first_output.shape.extent()[2] &&
         !event.call.domain_offset && !event.call.domain_size;
}

std::optional<CardCall> card_call(const PassEvent& event) {
  if (is_padding(event))
    return std::nullopt;

  const Box& domain = event.launch.domain;
  const Shape& shape = event.first_output.shape;
  const Bindings bindings = bind_shader(event.source, event.profile, event.technique);
  const PassStreams arguments{event, event.streams, shape};
  CardCall call = start_call(event, bindings.passes);
  for (unsigned number = 0; number < bindings.passes; ++number) {
    if (event.pass.value_or(number) != number)
      continue;
    CardPass& pass = call.passes.emplace_back(CardPass{number + 1, {}, event.launch.groups});
    if (pass.groups == 0)
      pass.domain = rectangles_of(domain, shape);
    for (const BoundStream& bound : bindings.streams)
      if (bound.binding.kind != Binding::Kind::Output || bound.pass == number)
        add_remarks(event, bound.parameter,
                    pass.buffers.emplace_back(describe_buffer(arguments, bound)));
    add_constants(arguments, bindings, pass);
  }
  return call;
}

CardCall card_call(const FoldEvent& event) {
  const std::size_t from = parameter_with(event.source, Role::Input);
  const std::size_t to = parameter_with(event.source, Role::Reduce);
  const Bindings bindings = bind_shader(event.source, event.profile, event.technique);
  CardCall call = start_call(event, event.passes.size());

  // Between the first pass and the last, the streams are temporaries, which have no name.
  StreamInfo input = *event.streams[from].info, output;
  std::vector<PassedStream> streams(event.streams.begin(), event.streams.end());
  streams[from].info = &input;
  streams[to].info = &output;
  for (const ReductionPass& step : event.passes) {
    const auto shape_of = [&](const Extent& extent) {
      return Shape(std::span(extent).first(std::min(input.shape.rank, 3U)));
    };
    output = &step == &event.passes.back() ? *event.streams[to].info
                                           : StreamInfo{input.element, shape_of(step.output)};
    const PassStreams arguments{event, streams, output.shape, step.factor};
    CardPass& pass = call.passes.emplace_back();
    pass.number = call.passes.size();
    pass.block = shape_of(step.factor);
    pass.domain = rectangles_of(step.domain, output.shape);
    for (const std::size_t parameter : {from, to})
      for (const BoundStream& bound : bindings.streams)
        if (bound.parameter == parameter)
          pass.buffers.push_back(describe_buffer(arguments, bound));
    for (const BoundStream& bound : bindings.streams)
      if (bound.parameter != from && bound.parameter != to)
        pass.buffers.push_back(describe_buffer(arguments, bound));
    add_constants(arguments, bindings, pass);
    input = output;
  }
  if (std::holds_alternative<ResultArgument>(event.call.arguments[to]))
    for (PassBuffer& buffer : call.passes.back().buffers)
      if (buffer.access == Access::Output) {
        buffer.stream.clear();
        buffer.remarks.emplace_back("then copied to the host's variable");
      }
  return call;
}

} // namespace brooksim::explain
