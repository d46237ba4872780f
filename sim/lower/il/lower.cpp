// The kernel's interface, and the order of the work.
#include "sim/lower/il/lower.h"

#include "base/match.h"
#include "sim/ir/walk.h"
#include "sim/lower/il/lowerer.h"
#include "sim/lower/il/texels.h"
#include "sim/lower/il/variables.h"

#include <fmt/format.h>

namespace brooksim::il {
namespace {

constexpr std::size_t max_effort = 3'000'000;

Location declaration_of(Binding binding, const Shader& shader) {
  switch (binding.kind) {
  case Binding::Kind::Input: return shader.textures.at(binding.number).location;
  case Binding::Kind::Output: return shader.outputs.at(binding.number);
  case Binding::Kind::Global: return shader.global->location;
  case Binding::Kind::Uav: return shader.uav->location;
  case Binding::Kind::Constant: break;
  }
  return shader.location;
}

} // namespace

Features features_of(const Chip& chip) { return {chip.name, chip.has_doubles, chip.has_groups}; }

std::vector<Binding> declared_bindings(const Shader& shader) {
  std::vector<Binding> bindings;
  const auto add_all = [&](Binding::Kind kind, const auto& declared) {
    for (const auto& entry : declared)
      bindings.push_back({kind, entry.first});
  };
  add_all(Binding::Kind::Input, shader.textures);
  add_all(Binding::Kind::Output, shader.outputs);
  if (shader.global)
    bindings.push_back({Binding::Kind::Global});
  add_all(Binding::Kind::Constant, shader.constant_buffers);
  if (shader.uav)
    bindings.push_back({Binding::Kind::Uav, shader.uav->number});
  return bindings;
}

LoweredShader lower(const Shader& shader, const Chip& chip, const RunState& state) {
  LoweredShader result{
      {.name = "main",
       .location = shader.location,
       .group_size = shader.is_compute ? static_cast<std::uint32_t>(volume(shader.group_size)) : 0,
       .wavefront_size = chip.wavefront}};
  Lowerer(shader, state, result).run();
  return result;
}

Lowerer::Lowerer(const Shader& shader, const RunState& state, LoweredShader& result)
    : shader_(shader), state_(state), result_(result), emitter_(result.kernel) {}

void Lowerer::run() {
  builder_.location = shader_.location;
  spend(shader_.temporaries.size());
  for (const std::string& name : shader_.temporaries) // First, so that they keep their numbers.
    registers_.add(name);
  for (const auto& [number, location] : shader_.outputs) {
    outputs_[number] = {registers_.add(fmt::format("o{}", number)), registers_.add("")};
    for (unsigned place = 0; place < place_count; ++place)
      registers_.write(outputs_[number].flags + place, emitter_.integer(0));
  }

  region(&Exits::on_discard, [&] { region(&Exits::on_return, [&] { statements(shader_.main); }); });
  if (is_reachable_)
    for (const auto& [number, output] : outputs_)
      store_output(number, output);

  emitter_.finish();
  put_shared_memories_last();
  pair_doubles(result_.kernel, registers_.finish());
  infer_floats(result_.kernel);
  declare_variables(result_.kernel);
}

void Lowerer::store_output(unsigned number, OutputRegisters output) {
  const Binding binding{Binding::Kind::Output, number};
  const TexelFormat format = state_.formats.at(binding);
  builder_.location = shader_.outputs.at(number);
  std::vector<OutputWord> words;
  bool is_whole = true;
  for (unsigned place = 0; place < places_in(format); ++place) {
    words.push_back(
        {registers_.read(output.flags + place) != 0, registers_.read(output.words + place)});
    is_whole &= words.back().is_written.literal() == 1U;
  }
  std::vector<Expr> old;
  if (!is_whole)
    old = emitter_.load_input(memory(binding, View::Texels, core::Access::Input));
  const std::vector<Expr> components = encode_texel(format, words, old);
  builder_.store(memory(binding, View::Texels, core::Access::Output), {},
                 {components.begin(), components.end()});
}

/// A memory is added when it is first needed.
core::Memory Lowerer::memory(Binding binding, View view, core::Access access) {
  const auto [entry, is_new] = memories_.try_emplace({binding, access});
  if (is_new) {
    entry->second = builder_.add_memory(
        {.name = binding.kind == Binding::Kind::Global ? "g" : to_string(binding),
         .access = access,
         .format = view == View::Texels ? state_.formats.at(binding).storage
                                        : Numeric{Scalar::UInt, view == View::Cells ? 4U : 1U},
         .location = declaration_of(binding, shader_)});
    result_.memories.push_back({binding, view});
  }
  return entry->second;
}

core::Memory Lowerer::shared_memory(std::string name, std::uint32_t length) {
  const auto [entry, is_new] = shared_memories_.try_emplace(name);
  if (is_new)
    entry->second = builder_.add_memory({.name = std::move(name),
                                         .access = core::Access::Shared,
                                         .format = {Scalar::UInt, place_count},
                                         .shared_length = length,
                                         .location = shader_.shared.location});
  return entry->second;
}

void Lowerer::put_shared_memories_last() {
  std::vector<core::MemoryInfo> sorted(result_.kernel.memories.size());
  std::vector<core::Memory> renumbered;
  std::size_t next_bound = 0, next_shared = result_.memories.size();
  for (core::MemoryInfo& memory : result_.kernel.memories) {
    const std::size_t number = memory.access == core::Access::Shared ? next_shared++ : next_bound++;
    renumbered.push_back(static_cast<core::Memory>(number));
    sorted[number] = std::move(memory);
  }
  result_.kernel.memories = std::move(sorted);

  const auto renumber = [&](auto& node) {
    if constexpr (requires { node.memory; })
      node.memory = renumbered[core::index(node.memory)];
  };
  core::for_each_statement(result_.kernel.body, [&](core::Stmt& stmt) {
    match(stmt.node, [&](core::Let& let) { std::visit(renumber, let.definition); }, renumber);
  });
}

Expr Lowerer::constant(ConstantSource source) {
  const auto [entry, is_new] = constants_.try_emplace({source.kind, source.buffer, source.word});
  if (is_new) {
    entry->second = emitter_.add_constant();
    result_.constants.push_back(source);
  }
  return entry->second;
}

void Lowerer::spend(std::size_t steps) {
  steps_ += steps;
  if (steps_ + emitter_.value_count() + registers_.effort() > max_effort)
    throw Error(
        builder_.location,
        fmt::format("with its calls inlined, the shader has more than {} operations", max_effort),
        "each call is a copy of its function, and each computed index into an array a test "
        "for every element");
}

} // namespace brooksim::il
