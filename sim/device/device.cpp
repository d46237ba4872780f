#include "sim/device/device.h"

#include "base/diagnostic.h"
#include "base/files.h"
#include "sim/device/vram_file.h"

#include <algorithm>
#include <utility>

namespace brooksim {

Device::Device(Engine& engine, const CardOptions& options) : engine_(engine) {
  if (!options.vram_file.empty()) {
    cards_.emplace_back(engine, options.vram_size, load_vram(options.vram_file),
                        options.vram_places);
    vram_file_ = absolute(options.vram_file);
  } else if (!options.vram_places.empty()) {
    throw Error("--vram-place has no effect without --vram", "add --vram FILE");
  }
  while (cards_.size() < std::max(options.count, 1U))
    cards_.emplace_back(engine, options.vram_size);
}

Resource* Device::allocate(unsigned card, const Texture& texture, ResourceLabel label) {
  const std::optional<Reservation> reservation = cards_[card].reserve(texture);
  return reservation ? &add(texture.format(), std::move(label), card, *reservation) : nullptr;
}

Resource& Device::allocate_remote(Numeric format, ResourceLabel label) {
  return add(format, std::move(label), 0, {});
}

Resource& Device::add(Numeric format, ResourceLabel label, unsigned card,
                      const Reservation& reservation) {
  const std::uint64_t number = resources_made_++;
  Resource made{engine_.allocate(format, label.shape.extent()), std::move(label), card, reservation,
                number};
  Resource& resource = resources_.emplace(number, std::move(made)).first->second;
  inherit(resource.reservation, resource, false);
  return resource;
}

void Device::release(const Resource& resource) { notify(&Observer::freed, resource); }

void Device::recycle(Resource& resource, ResourceLabel label) {
  std::swap(resource.label, label);
  if (!observers_.empty())
    notify(&Observer::allocated, AllocationEvent{resource, AllocationEvent::Contents::Recycled,
                                                 mention(label), resource.reservation.address});
}

void Device::destroy(Resource& resource) {
  bequeath(resource);
  cards_[resource.card].unreserve(resource.reservation);
  resources_.erase(resources_.find(resource.number));
}

void Device::fill_from(const Reservation& temporary, const Resource& resource) {
  inherit(temporary, resource, true);
}

void Device::inherit(const Reservation& memory, const Resource& resource, bool from_temporary) {
  using enum AllocationEvent::Contents;
  const std::string tenants = cards_[resource.card].inherit(memory, *resource.buffer);
  notify(&Observer::allocated, AllocationEvent{resource, tenants.empty() ? Zeros : VideoMemory,
                                               tenants, memory.address, from_temporary});
}

void Device::bequeath(const Resource& resource) {
  if (!resource.reservation.address)
    return;
  ResourceLabel tenant = resource.label;
  tenant.type = to_string(resource.buffer->format); // The memory holds only this field.
  cards_[resource.card].bequeath(*resource.buffer, resource.reservation, describe(tenant));
}

void Device::upload(const std::byte* from, std::size_t stride, const Resource& to, Location site) {
  upload_strided(engine_, from, stride, *to.buffer);
  notify(&Observer::transferred, TransferEvent{TransferEvent::Kind::Upload, to, site});
}

void Device::download(const Resource& from, std::byte* to, std::size_t stride, Location site) {
  download_strided(engine_, *from.buffer, to, stride);
  notify(&Observer::transferred, TransferEvent{TransferEvent::Kind::Download, from, site});
}

void Device::copy(const Resource& from, Box source, const Resource& to, Box target, Location site) {
  engine_.copy(*from.buffer, source, *to.buffer, target);
  notify(&Observer::transferred, TransferEvent{TransferEvent::Kind::Copy, to, site});
}

void Device::launch(const core::Kernel& kernel, const Launch& launch,
                    std::span<const Backing> backings) {
  const LaunchEvent event{{calls_, kernel, launch.call_site}, launch, backings};
  notify(&Observer::before_launch, event);
  engine_.launch(launch);
  notify(&Observer::after_launch, event);
}

void Device::reduce(const core::Kernel& kernel, const Reduction& reduction,
                    const ResourceLabel& input, const ResourceLabel& output,
                    std::span<const Backing> gathers) {
  const ReductionEvent event{
      {calls_, kernel, reduction.call_site}, reduction, input, output, gathers};
  notify(&Observer::before_reduction, event);
  engine_.reduce(reduction);
  notify(&Observer::after_reduction, event);
}

void Device::finish() {
  const std::scoped_lock lock(mutex_);
  notify(&Observer::finished);
  if (vram_file_.empty())
    return;
  for (const auto& [number, resource] : resources_)
    bequeath(resource);
  write_file_atomically(vram_file_, encode_vram(*cards_.front().memory()));
}

} // namespace brooksim
