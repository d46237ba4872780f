// AMD's runtime never clears a buffer, and keeps a freed one for the next stream of its shape and
// format. That is always modelled, and costs nothing: the engine's buffer is simply handed on.
#pragma once

#include "sim/device/device.h"

#include <list>
#include <tuple>

namespace brooksim {

/// The host memory that idle buffers may hold on to, once something else needs a new one.
inline constexpr std::size_t idle_buffer_budget = std::size_t{32} << 20;

/// The runtime's resources on one card.
class ResourcePool {
public:
  ResourcePool(Device& device, unsigned card) : device_(device), card_(card) {}

  Card& card() const { return device_.card(card_); }

  /// A freed resource for the label, or null if there is none of its shape and this format.
  Resource* recycle(Numeric format, const ResourceLabel& label);
  /// A new one, or null if the card is full.
  Resource* allocate(Numeric format, ResourceLabel label);
  void release(Resource& resource);

  /// Whether `size` more bytes fit, once every freed resource is destroyed if they must be.
  bool make_room(std::uint64_t size);
  /// Destroys the freed resources.
  void drain();

private:
  /// Sorts the resources of one format and shape together, by their numbers.
  using Key = std::tuple<Scalar, unsigned, std::size_t, decltype(Shape::sizes), std::uint64_t>;
  static Key key_of(Numeric format, const Shape& shape, std::uint64_t number);
  static Key key_of(const Resource& resource);

  Resource& take(std::list<Resource*>::iterator freed);

  Device& device_;
  unsigned card_;
  std::list<Resource*> freed_; ///< Longest freed first.
  std::map<Key, std::list<Resource*>::iterator> index_;
  std::size_t freed_bytes_ = 0;
};

} // namespace brooksim
