#include "sim/runtime/card.h"

#include <fmt/core.h>

namespace brooksim {
namespace {

constexpr std::uint64_t surface_alignment = 256;

/// Keeps the search for a freed buffer short.
constexpr std::size_t max_freed_buffers = 256;

} // namespace

Card::Card(Engine& engine, std::uint64_t capacity, std::optional<VideoMemory> memory,
           std::vector<std::uint64_t> places)
    : engine_(engine), capacity_(capacity), memory_(std::move(memory)), places_(std::move(places)) {
}

Allocation* Card::allocate(Numeric format, const StreamInfo& owner, Inheritance& inheritance) {
  // Of several that fit, AMD's runtime takes the lowest in the host's heap: usually the oldest.
  auto best = freed_.end();
  for (auto freed = freed_.begin(); freed != freed_.end(); ++freed)
    if (freed->mapped().buffer->format == format && freed->mapped().shape == owner.shape &&
        (best == freed_.end() || freed->key() < best->key()))
      best = freed;
  if (best != freed_.end()) {
    Allocation& reused = in_use_.insert(std::move(*best)).position->second;
    freed_.erase(best);
    freed_bytes_ -= reused.buffer->size_in_bytes();
    inheritance = {AllocationEvent::Contents::FreedStream, std::exchange(reused.owner, owner.name)};
    return &reused;
  }

  while (freed_bytes_ > idle_buffer_budget || freed_.size() > max_freed_buffers)
    evict_oldest();
  const Texture texture = Texture::of_stream(format, owner.shape);
  const std::optional<Reservation> reservation = reserve(texture.size_in_bytes());
  if (!reservation)
    return nullptr;
  std::unique_ptr<Buffer> buffer = engine_.allocate(format, owner.shape.extent());
  inheritance =
      reservation->address ? inherit(texture, *reservation->address, *buffer) : Inheritance{};
  const std::uint64_t number = allocations_made_++;
  return &(in_use_[number] = {std::move(buffer), owner.shape, *reservation, number, owner.name});
}

void Card::release(Allocation& allocation) {
  freed_bytes_ += allocation.buffer->size_in_bytes();
  freed_.push_back(in_use_.extract(allocation.number));
}

void Card::evict_oldest() {
  const Allocation& oldest = freed_.front().mapped();
  bequeath(oldest);
  unreserve(oldest.reservation);
  freed_bytes_ -= oldest.buffer->size_in_bytes();
  freed_.erase(freed_.begin());
}

bool Card::make_room(std::uint64_t size) {
  if (capacity_ == 0 || reserved_ + size <= capacity_)
    return true;
  while (!freed_.empty())
    evict_oldest();
  return reserved_ + size <= capacity_;
}

std::optional<Reservation> Card::reserve(std::uint64_t size) {
  if (!make_room(size))
    return std::nullopt;
  Reservation reservation{size};
  if (memory_) {
    reservation.address = find_address(size);
    taken_[*reservation.address] = *reservation.address + size;
  }
  reserved_ += size;
  return reservation;
}

void Card::unreserve(const Reservation& reservation) {
  reserved_ -= reservation.size;
  if (reservation.address)
    taken_.erase(*reservation.address);
}

/// The next of the user's places, or else the lowest gap that is large enough.
std::uint64_t Card::find_address(std::uint64_t size) {
  if (places_used_ < places_.size()) {
    const std::uint64_t place = places_[places_used_++];
    if (place > VideoMemory::address_limit - size)
      throw Error(fmt::format("--vram-place: address {} is past the end of video memory, at {}",
                              place, VideoMemory::address_limit));
    for (const auto& [start, end] : taken_)
      if (start < place + size && place < end)
        throw Error(fmt::format("--vram-place: allocation {} needs bytes {} to {}, but {} to {} "
                                "are in use",
                                places_used_, place, place + size, start, end));
    return place;
  }
  std::uint64_t address = 0;
  for (const auto& [start, end] : taken_) {
    if (address + size <= start)
      break;
    address = round_up(end, surface_alignment);
  }
  return address;
}

Inheritance Card::inherit(const Texture& texture, std::uint64_t address, Buffer& buffer) {
  engine_.upload(texture.load(*memory_, address), buffer);
  std::string tenants = memory_->tenants_of(address, texture.size_in_bytes());
  if (tenants.empty())
    return {};
  return {AllocationEvent::Contents::VideoMemory, std::move(tenants)};
}

void Card::bequeath(const Buffer& buffer, const Texture& texture, std::uint64_t address,
                    std::string description) {
  std::vector<std::byte> elements(buffer.size_in_bytes());
  engine_.download(buffer, elements);
  texture.store(elements, *memory_, address, std::move(description));
}

void Card::bequeath(const Allocation& allocation) {
  if (!allocation.reservation.address)
    return;
  const Numeric format = allocation.buffer->format;
  const StreamInfo stream{
      .element = element_of(format), .shape = allocation.shape, .name = allocation.owner};
  bequeath(*allocation.buffer, Texture::of_stream(format, allocation.shape),
           *allocation.reservation.address, describe(stream));
}

const VideoMemory& Card::settle() {
  for (const auto& freed : freed_)
    bequeath(freed.mapped());
  for (const auto& [number, allocation] : in_use_)
    bequeath(allocation);
  return *memory_;
}

} // namespace brooksim
