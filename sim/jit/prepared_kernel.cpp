#include "sim/jit/prepared_kernel.h"

#include "sim/device/host_engine.h"

#include <algorithm>

namespace brooksim::jit {
namespace {

constexpr std::size_t max_interiors = 4; ///< A guess: each costs a compilation or two.

} // namespace

PreparedKernel::PreparedKernel(core::Kernel kernel, Compiler& compiler)
    : kernel(std::move(kernel)), traits(find_traits(this->kernel, compiler.target)),
      compiler_(compiler) {}

const Code& PreparedKernel::code(const Specialization& specialization) {
  if (const auto known = codes_.find(specialization); known != codes_.end())
    return known->second;
  Code code = compiler_.compile(kernel, specialization);
  if (kernel.group_size != 0) {
    const std::vector<BufferView> views(kernel.memories.size());
    const std::vector<core::Bits> constants(kernel.constants.size());
    Scratch storage(code.storage_size);
    const Tile no_groups{
        .views = views.data(), .constants = constants.data(), .storage = storage.data()};
    code.frames_size = code.entry(&no_groups);
  }
  return codes_[specialization] = code;
}

PreparedKernel* PreparedKernel::variant(const core::Transformation& transformation) {
  if (const auto known = variants_.find(transformation); known != variants_.end())
    return known->second.get();
  std::optional<core::Kernel> result = transform(kernel, transformation, jit_pass_options());
  std::unique_ptr<PreparedKernel>& slot = variants_[transformation];
  if (result)
    slot = std::make_unique<PreparedKernel>(std::move(*result), compiler_);
  return slot.get();
}

PreparedKernel* PreparedKernel::assuming(std::vector<core::Assumption> assumptions,
                                         std::ptrdiff_t max_variants) {
  if (assumptions.empty())
    return nullptr;
  const core::Transformation wanted = core::AssumeValues{std::move(assumptions)};
  const auto made = std::ranges::count_if(variants_, [](const auto& entry) {
    return std::holds_alternative<core::AssumeValues>(entry.first);
  });
  return made < max_variants || variants_.contains(wanted) ? variant(wanted) : nullptr;
}

const core::SettledTests& PreparedKernel::settled_tests(const core::LaunchFacts& launch) {
  return settled_tests_.get(launch,
                            [&] { return settle_tests(kernel, traits.position_tests, launch); });
}

const core::Interior& PreparedKernel::interior(const core::LaunchFacts& launch) {
  return interior_.get(launch, [&] {
    core::Interior found = find_interior(kernel, traits.row_gathers, launch);
    if (interior_loads_.size() < max_interiors)
      interior_loads_.insert(found.loads);
    return interior_loads_.contains(found.loads) ? found : core::Interior{launch.positions};
  });
}

BufferView view_of(const Buffer& buffer) {
  return packed_view(static_cast<const HostBuffer&>(buffer).data(), buffer.format, buffer.extent);
}

BufferView packed_view(std::byte* data, Numeric format, const Extent& extent) {
  const std::size_t row_bytes = size_of(format) * extent[0];
  return {data, row_bytes, row_bytes * extent[1], extent};
}

} // namespace brooksim::jit
