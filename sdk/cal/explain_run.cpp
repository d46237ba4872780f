#include "sdk/cal/explain_run.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>

namespace brooksim::cal {
namespace {

/// A constant buffer has no type, so each slot is shown both ways.
void add_slots(unsigned buffer, std::uint32_t count, std::span<const std::byte> bytes,
               std::vector<explain::Slot>& slots) {
  for (unsigned index = 0; index < count; ++index) {
    explain::Slot slot{.buffer = buffer, .index = index, .in_array = true};
    std::array<float, 4> floats{};
    for (unsigned place = 0; place < floats.size(); ++place) {
      const std::uint32_t word = word_at(bytes, 4 * index + place);
      slot.values.push_back(static_cast<std::int32_t>(word));
      floats[place] = std::bit_cast<float>(word);
    }
    slot.meaning = fmt::format("as floats ({})", fmt::join(floats, ","));
    slots.push_back(std::move(slot));
  }
}

} // namespace

explain::CardCall describe_run(std::uint64_t call, const il::Shader& shader,
                               const core::Kernel& kernel, const Launch& launch,
                               const BoundAllocations& bound) {
  explain::CardPass pass{.groups = launch.groups};
  const auto& [origin, extent] = launch.domain;
  if (!shader.is_compute)
    pass.domain.push_back({origin[0], origin[1], extent[0], extent[1]});
  for (const auto& [binding, allocation] : bound) {
    if (binding.kind == Binding::Kind::Constant) {
      add_slots(binding.number, shader.constant_buffers.at(binding.number), allocation->peek(),
                pass.constants);
      continue;
    }
    const Allocation::Description& resource = allocation->description();
    pass.buffers.push_back({.access = binding.kind == Binding::Kind::Input ? core::Access::Gather
                                      : binding.kind == Binding::Kind::Output
                                          ? core::Access::Output
                                          : core::Access::Scatter,
                            .binding = binding,
                            .stream = resource.name,
                            .format = resource.format.storage,
                            .shape = resource.shape,
                            .surface = allocation->surface()});
  }
  return {.number = call,
          .kernel = kernel.name,
          .site = kernel.location,
          .group_size = kernel.group_size,
          .passes = {std::move(pass)}};
}

} // namespace brooksim::cal
