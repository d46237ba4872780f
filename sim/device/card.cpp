#include "sim/device/card.h"

#include "base/diagnostic.h"

#include <fmt/format.h>

namespace brooksim {

Card::Card(Engine& engine, std::uint64_t capacity, std::optional<VideoMemory> memory,
           std::vector<std::uint64_t> places)
    : engine_(engine), capacity_(capacity), memory_(std::move(memory)), places_(std::move(places)) {
}

std::optional<Reservation> Card::reserve(const Texture& texture) {
  const std::uint64_t size = texture.size_in_bytes();
  if (!has_room_for(size))
    return std::nullopt;
  Reservation reservation{texture};
  if (memory_) {
    reservation.address = find_address(size);
    addresses_.take({*reservation.address, *reservation.address + size});
  }
  reserved_ += size;
  return reservation;
}

void Card::unreserve(const Reservation& reservation) {
  reserved_ -= reservation.texture.size_in_bytes();
  if (reservation.address)
    addresses_.give_back(*reservation.address);
}

/// The next of the user's places, or else the lowest gap that is large enough.
std::uint64_t Card::find_address(std::uint64_t size) {
  if (places_used_ == places_.size())
    return addresses_.first_fit(size);
  const std::uint64_t place = places_[places_used_++];
  if (place > VideoMemory::address_limit - size)
    throw Error(fmt::format("--vram-place: address {} is past the end of video memory, at {}",
                            place, VideoMemory::address_limit));
  if (const auto taken = addresses_.first_overlap({place, place + size}))
    throw Error(fmt::format("--vram-place: allocation {} needs bytes {} to {}, but {} to {} "
                            "are in use",
                            places_used_, place, place + size, taken->start, taken->end));
  return place;
}

std::string Card::inherit(const Reservation& reservation, Buffer& buffer) {
  const auto& [texture, address] = reservation;
  if (!address)
    return {};
  engine_.upload(memory_->load(texture, *address), buffer);
  return memory_->tenants_of(*address, texture.size_in_bytes());
}

void Card::bequeath(const Buffer& buffer, const Reservation& reservation, std::string description) {
  const auto& [texture, address] = reservation;
  if (!address)
    return;
  std::vector<std::byte> elements(buffer.size_in_bytes());
  engine_.download(buffer, elements);
  memory_->store(texture, *address, elements, std::move(description));
}

} // namespace brooksim
