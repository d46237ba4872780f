#include "tests/random/comparison.h"

#include "sim/lower/brook/lower.h"
#include "tests/random/data.h"

#include <fmt/format.h>

#include <algorithm>

namespace brooksim::fuzz {
namespace {

using typed::Role;

bool is_written(Role role) {
  return role == Role::Output || role == Role::Scatter || role == Role::Reduce;
}

/// Of a constant or a constant array: one for each leaf of each element.
std::vector<Cell> cells_of(const Type& type, const CallArgument& argument) {
  const std::vector<Leaf> parts = leaves(type);
  std::vector<Cell> cells;
  for (std::size_t i = 0; i < argument.shape.count(); ++i)
    for (std::size_t leaf = 0; leaf < parts.size(); ++leaf)
      cells.push_back(
          to_cell(parts[leaf].type, &argument.leaves[leaf][i * size_of(parts[leaf].type)]));
  return cells;
}

std::vector<core::Bits> constants_of(const typed::Kernel& kernel, const RandomCall& call) {
  std::vector<core::Bits> constants;
  for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
    if (call.arguments[i].shape.rank == 4)
      constants.push_back(call.arguments[i].shape.sizes[2]);
    if (kernel.parameters[i]->role != Role::Value)
      continue;
    const Type& type = kernel.parameters[i]->type;
    const std::vector<Cell> cells = cells_of(type, call.arguments[i]);
    for (std::size_t slot = 0; const Leaf& leaf : leaves(type)) {
      const Cell& cell = cells[slot++];
      for (unsigned k = 0; k < leaf.type.width; ++k)
        constants.push_back(leaf.type.scalar == Scalar::Double
                                ? core::Bits{cell[2 * k + 1]} << 32 | cell[2 * k]
                                : cell[k]);
    }
  }
  return constants;
}

std::string describe_call(const typed::Kernel& kernel, const RandomCall& call, std::size_t number) {
  const auto& [origin, extent] = call.domain;
  std::string text = fmt::format("{} technique, domain {}x{}x{} from ({}, {})",
                                 call.technique.translated ? "translated" : "plain", extent[0],
                                 extent[1], extent[2], origin[0], origin[1]);
  for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
    const CallArgument& argument = call.arguments[i];
    const std::size_t shown = number < argument.shape.count() ? number : 0;
    text += fmt::format("\n{} is {}, with element {} at first", kernel.parameters[i]->name,
                        to_string(argument.shape), shown);
    const std::vector<Leaf> parts = leaves(kernel.parameters[i]->type);
    for (std::size_t leaf = 0; leaf < parts.size(); ++leaf)
      text += element_text(parts[leaf].type, argument.leaves[leaf], shown);
  }
  return text;
}

} // namespace

CallResults run_source(Engine& engine, const typed::Kernel& source, const Profile& profile,
                       const RandomCall& call) {
  // A shader takes what is `fixed` as floats, and leaves the rest to the card's textures.
  const core::Kernel kernel = lower(source, profile,
                                    {.constant_arrays = call.technique.constant_arrays,
                                     .translated = call.technique.translated,
                                     .fixed_as_floats = true});
  // A reduction's first memories, for its accumulator, have no buffers.
  const std::size_t folded = kernel.is_reduction ? kernel.reduced_leaves() : 0;
  const auto memories = std::span(kernel.memories).subspan(folded);
  std::vector<std::unique_ptr<Buffer>> owned;
  std::vector<Buffer*> buffers;
  for (const core::MemoryInfo& memory : memories) {
    if (memory.access == core::Access::Shared)
      continue;
    const CallArgument& argument = call.arguments[memory.parameter];
    buffers.push_back(
        owned.emplace_back(engine.allocate(memory.format, argument.shape.extent())).get());
    engine.upload(argument.leaves[memory.leaf], *buffers.back());
  }

  const auto executable = engine.compile(kernel);
  const std::vector<core::Bits> constants = constants_of(source, call);
  const Extent output = call.arguments[amd::first_output(source)].shape.extent();
  if (kernel.is_reduction)
    engine.reduce({executable.get(),
                   std::span(buffers).first(folded),
                   std::span(buffers).subspan(folded, folded),
                   constants,
                   std::array{ReductionPass{call.factor, output, call.domain}},
                   {},
                   std::span(buffers).subspan(2 * folded)});
  else if (kernel.group_size > 0)
    engine.launch({executable.get(),
                   buffers,
                   constants,
                   {.extent = output},
                   call.domain.extent[0] / kernel.group_size});
  else
    engine.launch({executable.get(), buffers, constants, call.domain});

  CallResults results = call.arguments;
  for (std::size_t i = 0; i < buffers.size(); ++i)
    engine.download(*buffers[i], results[memories[i].parameter].leaves[memories[i].leaf]);
  return results;
}

CallResults run_shaders(Engine& engine, const typed::Kernel& source, const RandomCall& call,
                        const amd::ShaderKernel& shaders) {
  using Layout = amd::CardStream::Layout;
  std::map<std::size_t, amd::CardStream> streams;
  amd::ShaderCall bound{.domain = call.domain, .factor = call.factor};
  for (std::size_t i = 0; i < source.parameters.size(); ++i) {
    const typed::Variable& parameter = *source.parameters[i];
    const CallArgument& argument = call.arguments[i];
    if (parameter.role == Role::Value ||
        std::ranges::count(call.technique.constant_arrays, i) > 0) {
      bound.arguments.emplace_back(cells_of(parameter.type, argument));
      continue;
    }
    const Layout layout = parameter.role == Role::Scatter ? Layout::Cells : Layout::Textures;
    const amd::CardStream& stream =
        streams.try_emplace(i, engine, parameter.type, argument.shape, layout).first->second;
    for (std::size_t leaf = 0; leaf < argument.leaves.size(); ++leaf)
      stream.upload(leaf, argument.leaves[leaf]);
    bound.arguments.emplace_back(&stream);
  }
  shaders.launch(bound);

  CallResults results = call.arguments;
  for (const auto& [i, stream] : streams)
    for (std::size_t leaf = 0; leaf < results[i].leaves.size(); ++leaf)
      results[i].leaves[leaf] = stream.download(leaf);
  return results;
}

std::optional<Failure> compare(const typed::Kernel& kernel, const RandomCall& call,
                               const CallResults& from_il, const CallResults& from_source) {
  for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
    const typed::Variable& parameter = *kernel.parameters[i];
    const std::vector<Leaf> parts = leaves(parameter.type);
    for (std::size_t leaf = 0; is_written(parameter.role) && leaf < parts.size(); ++leaf) {
      const auto &expected = from_il[i].leaves[leaf], &actual = from_source[i].leaves[leaf];
      const auto place = std::ranges::mismatch(actual, expected).in1;
      if (place == actual.end())
        continue;
      const auto& [path, type] = parts[leaf];
      const std::size_t number = (place - actual.begin()) / size_of(type);
      return Failure{Failure::Kind::Differed,
                     fmt::format("element {} of {}{} differs\nfrom IL:{}\nfrom source:{}\n{}",
                                 number, parameter.name, path, element_text(type, expected, number),
                                 element_text(type, actual, number),
                                 describe_call(kernel, call, number))};
    }
  }
  return std::nullopt;
}

void count_traits(const typed::Kernel& kernel, const RandomCall& call, std::size_t passes,
                  Counts& counts) {
  const auto has = [&](Role role) {
    return std::ranges::count(kernel.parameters, role, &typed::Variable::role) > 0;
  };
  const std::pair<const char*, bool> traits[] = {
      {"with address translation", call.technique.translated},
      {"with a constant array", !call.technique.constant_arrays.empty()},
      {"with a domain offset", call.domain.origin != Point{}},
      {"with a scatter", has(Role::Scatter)},
      {"with groups", kernel.group_size > 0},
      {"with several passes", passes > 1},
      {"with a reduction's pass", kernel.is_reduction}};
  for (const auto& [trait, holds] : traits)
    counts[trait] += holds;
}

} // namespace brooksim::fuzz
