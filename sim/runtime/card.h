// One card's memory, as AMD's runtime and driver manage it.
//
// The runtime never clears a buffer, and keeps a freed one for the next stream of its shape and
// format. That is always modelled, and costs nothing: the engine's buffer is simply handed on. Only
// with `--vram` do buffers also have addresses, and trade contents with a VideoMemory when the
// driver hands them out and takes them back.
#pragma once

#include "sim/runtime/observer.h"
#include "sim/runtime/texture.h"

#include <utility>

namespace brooksim {

/// The host memory that idle buffers may hold on to, once something else needs a new one.
inline constexpr std::size_t idle_buffer_budget = std::size_t{32} << 20;

/// Memory that the driver has handed out.
struct Reservation {
  std::uint64_t size = 0;
  std::optional<std::uint64_t> address; ///< Only with `--vram`.
};

/// The buffer for one leaf of a stream.
struct Allocation {
  std::unique_ptr<Buffer> buffer;
  Shape shape;
  Reservation reservation;
  std::uint64_t number = 0; ///< In order of creation.
  std::string owner;        ///< The name of the stream that has it, or had it last.
};

/// What a buffer held when a stream got it.
struct Inheritance {
  AllocationEvent::Contents contents = AllocationEvent::Contents::Zeros;
  std::string previous_owner;
};

class Card {
public:
  /// `capacity` is in bytes, or 0 for no limit. `places` are the first addresses to hand out.
  Card(Engine& engine, std::uint64_t capacity, std::optional<VideoMemory> memory = {},
       std::vector<std::uint64_t> places = {});

  /// Null if the card is full.
  Allocation* allocate(Numeric format, const StreamInfo& owner, Inheritance& inheritance);
  void release(Allocation& allocation);

  /// Whether `size` more bytes fit, once every freed buffer is given back if they must be.
  bool make_room(std::uint64_t size);
  std::uint64_t capacity() const { return capacity_; }
  std::uint64_t bytes_in_use() const { return reserved_; }

  /// Empty if the card is full.
  std::optional<Reservation> reserve(std::uint64_t size);
  void unreserve(const Reservation& reservation);

  /// Fills a buffer with what a texture at `address` shows.
  Inheritance inherit(const Texture& texture, std::uint64_t address, Buffer& buffer);
  /// Leaves a buffer's contents at `address`, for whatever lies there next.
  void bequeath(const Buffer& buffer, const Texture& texture, std::uint64_t address,
                std::string description);

  /// The memory with every buffer's contents in it. Only with `--vram`.
  const VideoMemory& settle();

private:
  std::uint64_t find_address(std::uint64_t size);
  void bequeath(const Allocation& allocation);
  void evict_oldest();

  Engine& engine_;
  std::uint64_t capacity_;
  std::uint64_t reserved_ = 0;
  std::uint64_t allocations_made_ = 0;
  std::map<std::uint64_t, Allocation> in_use_;                        ///< By number.
  std::vector<std::map<std::uint64_t, Allocation>::node_type> freed_; ///< Longest freed first.
  std::size_t freed_bytes_ = 0;

  std::optional<VideoMemory> memory_;
  std::map<std::uint64_t, std::uint64_t> taken_; ///< The end of each reservation, by its address.
  std::vector<std::uint64_t> places_;
  std::size_t places_used_ = 0;
};

} // namespace brooksim
