#include "sim/device/engine.h"

#include <algorithm>
#include <cstring>
#include <set>
#include <vector>

namespace brooksim {

bool updates_in_place(const core::Kernel& kernel, const Launch& launch) {
  std::set<const Buffer*> inputs, outputs;
  for (std::size_t memory = 0; memory < launch.buffers.size(); ++memory)
    if (kernel.memories[memory].access == core::Access::Input)
      inputs.insert(launch.buffers[memory]);
    else if (kernel.memories[memory].access == core::Access::Output)
      outputs.insert(launch.buffers[memory]);
  return std::ranges::any_of(outputs, [&](const Buffer* it) { return inputs.contains(it); });
}

void Engine::upload_field(const std::byte* from, std::size_t stride, Buffer& to) {
  std::vector<std::byte> packed(to.size_in_bytes());
  for (std::size_t i = 0, size = size_of(to.format); i < volume(to.extent); ++i)
    std::memcpy(&packed[i * size], from + i * stride, size);
  upload(packed, to);
}

void Engine::download_field(const Buffer& from, std::byte* to, std::size_t stride) {
  std::vector<std::byte> packed(from.size_in_bytes());
  download(from, packed);
  for (std::size_t i = 0, size = size_of(from.format); i < volume(from.extent); ++i)
    std::memcpy(to + i * stride, &packed[i * size], size);
}

void upload_strided(Engine& engine, const std::byte* from, std::size_t stride, Buffer& to) {
  if (stride == size_of(to.format))
    engine.upload({from, to.size_in_bytes()}, to);
  else
    engine.upload_field(from, stride, to);
}

void download_strided(Engine& engine, const Buffer& from, std::byte* to, std::size_t stride) {
  if (stride == size_of(from.format))
    engine.download(from, {to, from.size_in_bytes()});
  else
    engine.download_field(from, to, stride);
}

void reduce_by_passes(Engine& engine, Executable& pass, const Reduction& reduction) {
  std::vector<core::Bits> constants(reduction.constants.begin(), reduction.constants.end());
  std::vector<Buffer*> buffers(reduction.input.begin(), reduction.input.end());
  std::vector<std::unique_ptr<Buffer>> partial_results;

  for (const ReductionPass& step : reduction.passes) {
    const bool is_last = &step == &reduction.passes.back();
    std::vector<std::unique_ptr<Buffer>> temporaries;
    for (Buffer* output : reduction.output) {
      if (!is_last)
        temporaries.push_back(engine.allocate(output->format, step.output));
      buffers.push_back(is_last ? output : temporaries.back().get());
    }
    buffers.insert(buffers.end(), reduction.gathers.begin(), reduction.gathers.end());
    constants.resize(reduction.constants.size());
    constants.insert(constants.end(), step.factor.begin(), step.factor.end());

    engine.launch({.executable = &pass,
                   .buffers = buffers,
                   .constants = constants,
                   .domain = step.domain,
                   .call_site = reduction.call_site});

    buffers.resize(buffers.size() - reduction.gathers.size());
    buffers.erase(buffers.begin(), buffers.begin() + std::ssize(reduction.input));
    partial_results = std::move(temporaries);
  }
}

} // namespace brooksim
