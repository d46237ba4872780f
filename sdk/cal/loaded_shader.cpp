#include "sdk/cal/loaded_shader.h"

#include "sdk/cal/error.h"
#include "sdk/cal/explain_run.h"
#include "sdk/cal/profile_run.h"

#include <algorithm>

namespace brooksim::cal {
namespace {

using core::Access;

core::Bits constant_from(const il::ConstantSource& source, const BoundAllocations& bound,
                         const Grid& grid) {
  using enum il::ConstantSource::Kind;
  switch (source.kind) {
  case DomainX: return grid.pixels.origin[0];
  case DomainY: return grid.pixels.origin[1];
  case DomainWidth: return grid.pixels.extent[0];
  case GridWidth: return grid.groups[0];
  case GridHeight: return grid.groups[1];
  case GridDepth: return grid.groups[2];
  case Buffer: break;
  }
  return word_at(bound.at({Binding::Kind::Constant, source.buffer})->peek(), source.word);
}

bool is_written(const core::MemoryInfo& memory) {
  return memory.access == Access::Output || memory.access == Access::Scatter;
}

/// The buffers of one launch.
class Buffers {
public:
  Buffers(Device& device, const il::LoweredShader& lowered, const BoundAllocations& bound)
      : lowered_(lowered), bound_(bound) {
    for (std::size_t i = 0; i < lowered.memories.size(); ++i) {
      const auto [binding, view] = lowered.memories[i];
      const Resource& resource = bound.at(binding)->resource(view);
      buffers.push_back(resource.buffer.get());
      backings.push_back({Backing::Kind::Resource, &resource.label});

      const std::optional<Binding> writer = other_writer(binding);
      if (writer && is_written(lowered.kernel.memories[i]))
        fail(CAL_RESULT_ERROR, "{} is bound to both {} and {}, and the shader writes both",
             mention(resource.label), to_string(binding), to_string(*writer));
      if (writer) // On the card such a read races with the write. Here it sees the old contents.
        take_snapshot(device.engine());
    }
  }

  void mark_written() const {
    for (std::size_t i = 0; i < lowered_.memories.size(); ++i)
      if (is_written(lowered_.kernel.memories[i]))
        bound_.at(lowered_.memories[i].binding)->written(lowered_.memories[i].view);
  }

  std::vector<Buffer*> buffers;
  std::vector<Backing> backings;

private:
  /// Another name through which the shader writes what is bound to this one.
  std::optional<Binding> other_writer(Binding binding) const {
    for (std::size_t i = 0; i < lowered_.memories.size(); ++i) {
      const Binding other = lowered_.memories[i].binding;
      if (other != binding && bound_.at(other) == bound_.at(binding) &&
          is_written(lowered_.kernel.memories[i]))
        return other;
    }
    return std::nullopt;
  }

  void take_snapshot(Engine& engine) {
    const Buffer& own = *buffers.back();
    Buffer& snapshot = *snapshots_.emplace_back(engine.allocate(own.format, own.extent));
    engine.copy(own, {.extent = own.extent}, snapshot, {.extent = own.extent});
    buffers.back() = &snapshot;
    backings.back().kind = Backing::Kind::Snapshot;
  }

  const il::LoweredShader& lowered_;
  const BoundAllocations& bound_;
  std::vector<std::unique_ptr<Buffer>> snapshots_;
};

} // namespace

LoadedShader::LoadedShader(const il::Shader& shader, Session& session)
    : shader_(shader), session_(session), names_(il::declared_bindings(shader)) {}

void LoadedShader::check(const BoundAllocations& bound, const Grid& grid) const {
  for (const Binding name : names_) {
    const auto found = bound.find(name);
    if (found == bound.end())
      fail(CAL_RESULT_ERROR, "nothing is bound to {}", to_string(name));
    if (found->second->is_mapped())
      fail(CAL_RESULT_ERROR, "resource '{}', which is bound to {}, is still mapped",
           found->second->description().name, to_string(name));
  }
  // The driver passed any size on. These are as much as the chip has positions for.
  const auto& [origin, extent] = grid.pixels;
  if (volume(extent) > limits::elements || std::max(origin[0], origin[1]) > limits::elements)
    fail(CAL_RESULT_INVALID_PARAMETER, "a domain of {}x{} at ({}, {}) has more than 2^26 positions",
         extent[0], extent[1], origin[0], origin[1]);
  const auto [x, y, z] = grid.groups;
  if (static_cast<double>(x) * y * z * static_cast<double>(volume(shader_.group_size)) > INT32_MAX)
    fail(CAL_RESULT_INVALID_PARAMETER, "{}x{}x{} groups have more than 2^31 threads", x, y, z);
}

const LoadedShader::Compiled& LoadedShader::compile(const BoundAllocations& bound) {
  il::RunState state{.mark_hazards = session_.options().sanitize};
  for (const Binding name : names_)
    if (name.kind == Binding::Kind::Input || name.kind == Binding::Kind::Output)
      state.formats[name] = bound.at(name)->description().format;
  for (const Compiled& variant : variants_)
    if (variant.executable && variant.state == state)
      return variant;

  il::LoweredShader lowered =
      or_call_error([&] { return il::lower(shader_, session_.options().profile.chip, state); });
  Compiled& variant = variants_.emplace_back(Compiled{std::move(state), std::move(lowered)});
  variant.executable = session_.device().engine().compile(variant.lowered.kernel);
  return variant;
}

void LoadedShader::run(const BoundAllocations& bound, const Grid& grid) {
  check(bound, grid);
  if (volume(grid.pixels.extent) == 0 || volume(grid.groups) == 0)
    return session_.device().skip({"main",
                                   {.location = shader_.location,
                                    .message = "the shader runs no thread: its domain is empty",
                                    .hint = "the size of an unused axis is 1"},
                                   /*is_empty=*/true});
  const Compiled& compiled = compile(bound);
  const il::LoweredShader& lowered = compiled.lowered;
  std::vector<core::Bits> constants;
  constants.reserve(lowered.constants.size());
  for (const il::ConstantSource& source : lowered.constants)
    constants.push_back(constant_from(source, bound, grid));

  Device& device = session_.device();
  const Buffers buffers(device, lowered, bound);
  Launch launch{compiled.executable.get(), buffers.buffers, constants, grid.pixels};
  if (shader_.is_compute) {
    launch.groups = volume(grid.groups);
    launch.domain = {.extent = {launch.groups * lowered.kernel.group_size, 1, 1}};
  }
  const std::uint64_t call = device.begin_call();
  if (explain::Explainer* explainer = session_.explainer())
    explainer->explain(describe_run(call, shader_, lowered.kernel, launch, bound));
  if (profile::Profiler* profiler = session_.profiler())
    profile_run(*profiler, shader_, bound, grid);
  device.launch(lowered.kernel, launch, buffers.backings);
  buffers.mark_written();
}

} // namespace brooksim::cal
