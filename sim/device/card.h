// One card's memory, as the driver hands it out.
//
// Usually that is only a count of bytes. With `--vram` buffers also have addresses, and trade
// contents with a VideoMemory when they come and go, since the driver clears nothing.
#pragma once

#include "sim/device/address_space.h"
#include "sim/device/resource.h"
#include "sim/device/video_memory.h"

namespace brooksim {

class Card {
public:
  /// `capacity` is in bytes, or 0 for no limit. `places` are the first addresses to hand out.
  Card(Engine& engine, std::uint64_t capacity, std::optional<VideoMemory> memory = {},
       std::vector<std::uint64_t> places = {});

  std::uint64_t capacity() const { return capacity_; }
  std::uint64_t bytes_in_use() const { return reserved_; }
  bool has_room_for(std::uint64_t size) const {
    return capacity_ == 0 || reserved_ + size <= capacity_;
  }

  /// Empty if the card is full. Throws Error if one of the `places` cannot be had.
  std::optional<Reservation> reserve(const Texture& texture);
  void unreserve(const Reservation& reservation);

  // These two do nothing to a reservation without an address.

  /// Fills a buffer with what the memory shows, and says whose that was; empty if nobody's.
  std::string inherit(const Reservation& reservation, Buffer& buffer);
  /// Leaves a buffer's contents in the memory, for whatever lies there next.
  void bequeath(const Buffer& buffer, const Reservation& reservation, std::string description);

  /// Only with `--vram`.
  const std::optional<VideoMemory>& memory() const { return memory_; }

private:
  std::uint64_t find_address(std::uint64_t size);

  Engine& engine_;
  std::uint64_t capacity_;
  std::uint64_t reserved_ = 0;
  std::optional<VideoMemory> memory_;
  AddressSpace addresses_;
  std::vector<std::uint64_t> places_;
  std::size_t places_used_ = 0;
};

} // namespace brooksim
