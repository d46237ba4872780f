#include "tests/brcc/shader_kernel.h"

#include "sim/runtime/layout.h"

#include <fmt/format.h>

#include <algorithm>

namespace brooksim::amd {
namespace {

const CardStream& stream_at(const ShaderCall& call, std::size_t parameter) {
  return *std::get<const CardStream*>(call.arguments[parameter]);
}

core::Bits value_of(const il::ConstantSource& source, const Launch& launch,
                    const std::map<unsigned, std::span<const Cell>>& buffers) {
  using enum il::ConstantSource::Kind;
  switch (source.kind) {
  case Buffer: return buffers.at(source.buffer)[source.word / 4][source.word % 4];
  case DomainX: return launch.domain.origin[0];
  case DomainY: return launch.domain.origin[1];
  case DomainWidth: return launch.domain.extent[0];
  case GridWidth: return launch.groups;
  case GridHeight:
  case GridDepth: break;
  }
  return 1;
}

} // namespace

std::size_t first_output(const typed::Kernel& kernel) {
  using enum typed::Role;
  for (const typed::Role role : {Output, Reduce, Scatter})
    if (const auto found = std::ranges::find(kernel.parameters, role, &typed::Variable::role);
        found != kernel.parameters.end())
      return found - kernel.parameters.begin();
  throw Error(kernel.location, fmt::format("kernel '{}' has no output", kernel.name));
}

ShaderKernel::ShaderKernel(Engine& engine, const typed::Kernel& source, const Profile& profile,
                           const Technique& technique, const std::vector<std::string>& passes)
    : engine_(engine), source_(source), bindings_(bind_shader(source, profile, technique)) {
  if (passes.size() != bindings_.passes)
    throw Error(fmt::format("brcc made {} passes, not {}", passes.size(), bindings_.passes));
  for (const std::string& text : passes) {
    const std::size_t number = passes_.size();
    Pass& pass = passes_.emplace_back(
        Pass{il::compile_shader({source.name + ".il", text}, il::features_of(profile.chip))});
    for (const Diagnostic& diagnostic : pass.shader.diagnostics)
      if (diagnostic.severity == Severity::Error)
        throw Error(diagnostic);

    identify_constant_buffers(pass);
    il::RunState state;
    for (const BoundStream& stream : bindings_.streams) {
      if (stream.binding.kind == Binding::Kind::Output && stream.pass != number)
        continue;
      pass.streams.emplace(stream.binding, stream);
      if (stream.binding.kind != Binding::Kind::Global)
        state.formats[stream.binding] = {
            leaves(source.parameters[stream.parameter]->type)[stream.leaf].type};
    }
    pass.lowered = il::lower(pass.shader, profile.chip, state);
    pass.executable = engine.compile(pass.lowered.kernel);
  }
}

void ShaderKernel::identify_constant_buffers(Pass& pass) {
  std::vector<std::size_t> sizes;
  for (const std::size_t parameter : bindings_.arrays) {
    const typed::Variable& array = *source_.parameters[parameter];
    sizes.push_back(leaves(array.type).size() * array_length(array));
  }
  sizes.push_back(bindings_.constants.size());
  for (const auto& [number, size] : pass.shader.constant_buffers) {
    const bool fits = number < sizes.size() && sizes[number] == size;
    const auto meant = fits ? sizes.begin() + number : std::ranges::find(sizes, size);
    if (meant == sizes.end())
      throw Error(fmt::format("brcc gave cb{} {} slots, which no binding has", number, size));
    pass.constant_buffers[number] = meant - sizes.begin();
    has_shuffled_buffers_ = has_shuffled_buffers_ || !fits;
  }
}

PassArguments ShaderKernel::arguments_of(const ShaderCall& call) const {
  PassArguments arguments{.first_output = stream_at(call, first_output(source_)).shape(),
                          .factor = call.factor};
  for (std::size_t i = 0; i < call.arguments.size(); ++i)
    if (const auto* cells = std::get_if<std::vector<Cell>>(&call.arguments[i]))
      arguments.parameters.emplace_back(*cells);
    else
      arguments.parameters.emplace_back(stream_at(call, i).shape());
  return arguments;
}

Launch ShaderKernel::geometry(const ShaderCall& call) const {
  if (const std::uint32_t size = source_.group_size; size > 0) {
    const auto threads = static_cast<std::uint32_t>(round_up(volume(call.domain.extent), size));
    return {.domain = {.extent = {threads, 1, 1}}, .groups = threads / size};
  }
  const CardStream& output = stream_at(call, first_output(source_));
  if (is_translated(output.shape()))
    return {.domain = {.extent = {output.surface().width, output.surface().height, 1}}};
  return {.domain = call.domain};
}

void ShaderKernel::launch(const ShaderCall& call) const {
  const std::vector<std::vector<Cell>> meant = constant_buffers(bindings_, arguments_of(call));
  for (const Pass& pass : passes_) {
    std::map<unsigned, std::span<const Cell>> cells;
    for (const auto& [number, place] : pass.constant_buffers)
      cells[number] = meant[place];

    std::vector<std::unique_ptr<Buffer>> owned;
    std::vector<Buffer*> buffers;
    for (const il::MemorySource& memory : pass.lowered.memories) {
      if (memory.binding.kind == Binding::Kind::Constant) {
        const std::span<const Cell> contents = cells.at(memory.binding.number);
        const Extent row{static_cast<std::uint32_t>(contents.size()), 1, 1};
        buffers.push_back(owned.emplace_back(engine_.allocate(cell_format, row)).get());
        engine_.upload(std::as_bytes(contents), *buffers.back());
      } else {
        const BoundStream& bound = pass.streams.at(memory.binding);
        buffers.push_back(&stream_at(call, bound.parameter).buffer(bound.leaf));
      }
    }

    Launch launch = geometry(call);
    std::vector<core::Bits> constants;
    constants.reserve(pass.lowered.constants.size());
    for (const il::ConstantSource& source : pass.lowered.constants)
      constants.push_back(value_of(source, launch, cells));
    launch.executable = pass.executable.get();
    launch.buffers = buffers;
    launch.constants = constants;
    engine_.launch(launch);
  }
}

} // namespace brooksim::amd
