#include "sim/runtime/resource_pool.h"

#include "sim/runtime/layout.h"

namespace brooksim {

Resource* ResourcePool::recycle(Numeric format, const ResourceLabel& label) {
  // Of several that fit, AMD's runtime takes the lowest in the host's heap: usually the oldest.
  const auto best = index_.lower_bound(key_of(format, label.shape, 0));
  if (best == index_.end() || best->first > key_of(format, label.shape, UINT64_MAX))
    return nullptr;
  Resource& resource = take(best->second);
  device_.recycle(resource, label);
  return &resource;
}

Resource* ResourcePool::allocate(Numeric format, ResourceLabel label) {
  constexpr std::size_t max_freed = 256;
  while (freed_bytes_ > idle_buffer_budget || freed_.size() > max_freed)
    device_.destroy(take(freed_.begin()));
  const Texture texture = stream_texture(format, label.shape);
  return make_room(texture.size_in_bytes()) ? device_.allocate(card_, texture, std::move(label))
                                            : nullptr;
}

void ResourcePool::release(Resource& resource) {
  device_.release(resource);
  freed_bytes_ += resource.buffer->size_in_bytes();
  index_[key_of(resource)] = freed_.insert(freed_.end(), &resource);
}

bool ResourcePool::make_room(std::uint64_t size) {
  if (!card().has_room_for(size))
    drain();
  return card().has_room_for(size);
}

void ResourcePool::drain() {
  while (!freed_.empty())
    device_.destroy(take(freed_.begin()));
}

ResourcePool::Key ResourcePool::key_of(Numeric format, const Shape& shape, std::uint64_t number) {
  return {format.scalar, format.width, shape.rank, shape.sizes, number};
}

ResourcePool::Key ResourcePool::key_of(const Resource& resource) {
  return key_of(resource.buffer->format, resource.label.shape, resource.number);
}

Resource& ResourcePool::take(std::list<Resource*>::iterator freed) {
  Resource& resource = **freed;
  freed_.erase(freed);
  index_.erase(key_of(resource));
  freed_bytes_ -= resource.buffer->size_in_bytes();
  return resource;
}

} // namespace brooksim
