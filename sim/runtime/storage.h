// Giving a stream its buffers, and moving elements between them and the host.
#pragma once

#include "sim/runtime/state.h"

namespace brooksim {

/// Why the chip cannot hold a stream, however much memory it has.
struct Obstacle {
  const Failure& failure;
  std::string message;
  std::string hint;
};

std::optional<Obstacle> find_obstacle(const StreamInfo& stream, const Chip& chip);

/// "`what` needs N bytes of video memory, but ...", with the option that gives more.
Diagnostic out_of_memory(const Card& card, std::string_view what, std::uint64_t size,
                         Location site);

/// Gives the stream its buffers unless it has them. A failure is recorded and reported.
bool allocate(Storage& storage, Location site);

/// Tells the observers that nothing in one of the stream's buffers is the program's own.
void announce_allocation(const Storage& storage, std::size_t leaf, const Inheritance& inheritance,
                         const Reservation& reservation, bool scatter_temporary);

void announce_transfer(TransferEvent::Kind kind, const Storage& storage, const Storage* source,
                       Location site);

/// Copies one leaf of each of the host's elements to a buffer, or back.
void upload_leaf(Engine& engine, const Element& element, std::size_t leaf, const void* from,
                 Buffer& to);
void download_leaf(Engine& engine, const Element& element, std::size_t leaf, const Buffer& from,
                   void* to);

/// Stream to host, for an allocated stream.
void download(const Storage& storage, void* to, Location site);

/// Whether the two have the same leaves, whatever their names and offsets.
bool same_leaves(const Element& a, const Element& b);

} // namespace brooksim
