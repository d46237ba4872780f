#include "tools/profile/profiler.h"

#include "sim/cost/compile.h"
#include "tools/profile/stream_surroundings.h"

#include <algorithm>
#include <cstdio>
#include <utility>

namespace brooksim::profile {
namespace {

/// The card runs a folded stream in whole rows of its texture.
Box pixels_of(const Box& domain, const Shape& output) {
  if (!is_translated(output))
    return domain;
  const Extent extent = output.extent();
  const std::uint32_t width = surface_of(output).width;
  const std::uint32_t first =
      (domain.origin[2] * extent[1] + domain.origin[1]) * extent[0] + domain.origin[0];
  const auto rows = static_cast<std::uint32_t>(round_up(volume(domain.extent), width) / width);
  return {{0, first / width, 0}, {width, rows, 1}};
}

const Buffer& buffer_for(const BoundStream& bound, const PassEvent& event) {
  const std::vector<core::MemoryInfo>& memories = event.kernel.memories;
  const auto memory = std::ranges::find_if(memories, [&](const core::MemoryInfo& one) {
    return one.parameter == bound.parameter && one.leaf == bound.leaf;
  });
  return *event.launch.buffers[memory - memories.begin()];
}

} // namespace

void Profiler::launching(const il::Shader& shader, const cost::ElementSizes& sizes,
                         const Box& domain, cost::Surroundings& surroundings) {
  KernelTotals& kernel = totals_of(&shader, "main", shader.location);
  ++kernel.launches;
  kernel.instances += volume(domain.extent) * volume(shader.group_size);
  if (ProfiledShader* profiled = shader_for({&shader, false, {}, {}, 0}, kernel, [&] {
        return CostedShader(shader, totals_.board->chip, sizes);
      }))
    add_launch(*profiled, domain, surroundings);
}

void Profiler::launching(const PassEvent& event) {
  if (explain::is_padding(event))
    return;
  const Launch& launch = event.launch;
  KernelTotals& kernel = count_call(event);
  if (event.pass.value_or(0) == 0)
    kernel.instances += launch.groups > 0 ? std::uint64_t{launch.groups} * event.source.group_size
                                          : volume(launch.domain.extent);

  const Bindings bindings = bind_shader(event.source, event.profile, event.technique);
  StreamSurroundings surroundings(
      engine_, [&] { return explain::card_call(event)->passes[0].constant_buffers; });
  for (const BoundStream& bound : bindings.streams)
    if (bound.binding.kind == Binding::Kind::Input) {
      const bool is_gathered =
          event.source.parameters[bound.parameter]->role == typed::Role::Gather;
      surroundings.bind(bound.binding.number, buffer_for(bound, event),
                        is_gathered ? event.streams[bound.parameter].info->shape
                                    : event.first_output.shape);
    }
  const Box domain = launch.groups > 0 ? Box{.extent = {launch.groups, 1, 1}}
                                       : pixels_of(launch.domain, event.first_output.shape);
  for (unsigned pass = 0; pass < bindings.passes; ++pass)
    if (event.pass.value_or(pass) == pass)
      if (ProfiledShader* shader = shader_for(event, event.technique, pass))
        add_launch(*shader, domain, surroundings);
}

void Profiler::reducing(const FoldEvent& event) {
  KernelTotals& kernel = count_call(event);
  explain::CardCall call = explain::card_call(event);
  for (std::size_t i = 0; i < event.passes.size(); ++i) {
    Technique technique = event.technique;
    if (!event.profile.sdk.reduction_factor_is_constant)
      technique.factor = event.passes[i].factor;
    kernel.instances += volume(event.passes[i].domain.extent);
    if (ProfiledShader* shader = shader_for(event, technique, 0))
      pending_.push_back({shader, event.passes[i].factor, std::move(call.passes[i])});
  }
}

/// An engine need not keep what lies between the passes, so each is shown the reduction's own
/// input.
void Profiler::before_reduction(const ReductionEvent& event) {
  std::vector<Buffer*> textures(event.reduction.input.begin(), event.reduction.input.end());
  for (std::size_t i = 0; i < event.gathers.size(); ++i)
    if (event.gathers[i].kind != Backing::Kind::Constants)
      textures.push_back(event.reduction.gathers[i]);
  for (const PendingPass& pending : std::exchange(pending_, {})) {
    StreamSurroundings surroundings(engine_, [&] { return pending.pass.constant_buffers; });
    auto next = textures.begin();
    for (const explain::PassBuffer& bound : pending.pass.buffers)
      if (bound.binding.kind == Binding::Kind::Input)
        surroundings.bind(bound.binding.number, **next++, bound.shape);
    for (const auto& [x, y, width, height] : pending.pass.domain)
      add_launch(*pending.shader, {{x, y, 0}, {width, height, 1}}, surroundings, pending.factor);
  }
}

void Profiler::transferred(const TransferEvent& event) {
  TransferTotals& totals = totals_.transfers[static_cast<std::size_t>(event.kind)];
  ++totals.count;
  totals.bytes += event.resource.buffer->size_in_bytes();
}

KernelTotals& Profiler::totals_of(const void* source, const std::string& name,
                                  const Location& location) {
  KernelTotals*& totals = kernels_[source];
  if (!totals)
    totals = &totals_.kernels.emplace_back(KernelTotals{name, location});
  return *totals;
}

KernelTotals& Profiler::count_call(const CallEvent& event) {
  KernelTotals& kernel = totals_of(&event.source, event.source.name, event.source.location);
  kernel.launches += std::exchange(last_call_, event.number) != event.number ? 1 : 0;
  return kernel;
}

Profiler::ProfiledShader* Profiler::shader_for(const ShaderKey& key, KernelTotals& kernel,
                                               const std::function<CostedShader()>& compile) {
  const auto [entry, is_new] = shaders_.try_emplace(key);
  try {
    if (is_new) {
      CostedShader costed = compile();
      cost::Code control_flow = cost::compile_control_flow(costed.shader());
      std::vector<double> runs(control_flow.blocks.size());
      entry->second.emplace(
          ProfiledShader{std::move(costed), std::move(control_flow), kernel, std::move(runs)});
    }
  } catch (
      const Error& error) { // The program goes on, since the engine can run what IL cannot say.
    kernel.obstacle = error.diagnostic().message;
  }
  return entry->second ? &*entry->second : nullptr;
}

Profiler::ProfiledShader* Profiler::shader_for(const CallEvent& event, const Technique& technique,
                                               unsigned pass) {
  return shader_for(
      {&event.source, technique.translated, technique.constant_arrays, technique.factor, pass},
      *kernels_.at(&event.source),
      [&] { return CostedShader(event.source, event.profile, technique, pass); });
}

void Profiler::add_launch(ProfiledShader& shader, const Box& domain,
                          cost::Surroundings& surroundings, const Extent& factor) {
  const CostedShader& costed = shader.costed;
  const Board& board = *totals_.board;
  if (!shader.series.contains(factor))
    shader.series.emplace(factor, Series{{costed.shader(), costed.code(), shader.control_flow}});
  auto& [sampler, revision, work] = shader.series.at(factor);
  const cost::Teams teams(costed.shader(), domain, board.chip.wavefront);
  sampler.sample(teams, surroundings);
  if (std::exchange(revision, sampler.revision()) != sampler.revision())
    work = costed.work(sampler.runs());

  // A wavefront that is not full takes as long as one that is, but moves less.
  const auto wavefronts = static_cast<double>(teams.size() * teams[0].wavefront_count());
  const auto instances =
      static_cast<double>(volume(domain.extent) * volume(costed.shader().group_size));
  const double threads = wavefronts * board.chip.wavefront;
  cost::Work each = work;
  each.bytes *= instances / threads;
  const cost::Estimate estimate = cost::estimate(each, costed.code().registers, board);
  each.bytes *= board.chip.wavefront;

  KernelTotals& kernel = shader.kernel;
  kernel.wavefronts += wavefronts;
  kernel.work.add(each, wavefronts);
  kernel.seconds[static_cast<std::size_t>(estimate.bottleneck)] +=
      threads / estimate.threads_per_second;
  kernel.is_sampled |= sampler.has_skipped();
  kernel.is_cut_short |= sampler.has_given_up();
  for (std::size_t block = 0; block < shader.runs.size(); ++block)
    shader.runs[block] += wavefronts * sampler.runs()[block];
}

void Profiler::report(bool json) const {
  Totals totals = totals_;
  for (const KernelTotals& kernel : totals_.kernels) // In an order that no address decides.
    for (const auto& [key, shader] : shaders_)
      if (shader && &shader->kernel == &kernel)
        shader->costed.add_lines(shader->runs, totals.lines);
  std::fflush(stdout);
  std::fputs((json ? to_json(totals) : to_text(totals)).c_str(), stderr);
}

} // namespace brooksim::profile
