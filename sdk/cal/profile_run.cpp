#include "sdk/cal/profile_run.h"

#include "sim/lower/il/texel_reader.h"
#include "sim/runtime/shader_constants.h"
#include "tools/profile/profiler.h"

namespace brooksim::cal {
namespace {

/// Stores go to a copy, since the engine makes the real ones.
class BoundSurroundings : public cost::Surroundings {
public:
  BoundSurroundings(const il::Shader& shader, const BoundAllocations& bound)
      : shader_(shader), bound_(bound) {}

  std::optional<cost::Words4> constant(unsigned buffer, cost::Word slot) override {
    const std::span bytes = bytes_of({Binding::Kind::Constant, buffer});
    if (slot >= bytes.size() / sizeof(Cell))
      return std::nullopt;
    return to_cell({Scalar::UInt, 4}, &bytes[slot * sizeof(Cell)]);
  }

  Extent size(unsigned texture) override { return input(texture).description().shape.extent(); }

  cost::Words4 texel(unsigned texture, std::uint32_t x, std::uint32_t y) override {
    const TexelFormat format = input(texture).description().format;
    const std::size_t offset =
        (std::size_t{y} * input(texture).surface().pitch + x) * size_of(format.storage);
    return readers_.try_emplace(texture, format)
        .first->second(to_cell(format.storage, &bytes_of({Binding::Kind::Input, texture})[offset]));
  }

  cost::Word* linear(std::uint64_t word) override {
    const std::span bytes = bytes_of(shader_.uav ? Binding{Binding::Kind::Uav, shader_.uav->number}
                                                 : Binding{Binding::Kind::Global});
    if (word >= bytes.size() / sizeof(cost::Word))
      return nullptr;
    return &linear_.try_emplace(word, word_at(bytes, word)).first->second;
  }

  std::size_t bytes_downloaded() const override {
    std::size_t total = 0;
    for (const auto& [binding, bytes] : bytes_)
      total += bytes.size();
    return total;
  }

private:
  const Allocation& input(unsigned texture) const {
    return *bound_.at({Binding::Kind::Input, texture});
  }

  std::span<const std::byte> bytes_of(Binding binding) {
    const auto [entry, is_new] = bytes_.try_emplace(binding);
    if (is_new)
      entry->second = bound_.at(binding)->peek();
    return entry->second;
  }

  const il::Shader& shader_;
  const BoundAllocations& bound_;
  std::map<Binding, std::span<const std::byte>> bytes_;
  std::map<unsigned, il::TexelReader> readers_;
  std::map<std::uint64_t, cost::Word> linear_;
};

} // namespace

void profile_run(profile::Profiler& profiler, const il::Shader& shader,
                 const BoundAllocations& bound, const Grid& grid) {
  cost::ElementSizes sizes;
  for (const auto& [binding, allocation] : bound)
    if (binding.kind == Binding::Kind::Input || binding.kind == Binding::Kind::Output)
      (binding.kind == Binding::Kind::Input ? sizes.inputs : sizes.outputs)[binding.number] =
          size_of(allocation->description().format.storage);
  BoundSurroundings surroundings(shader, bound);
  profiler.launching(shader, sizes, shader.is_compute ? Box{.extent = grid.groups} : grid.pixels,
                     surroundings);
}

} // namespace brooksim::cal
