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

/// Between the host and an allocated stream.
void upload(const void* from, const Storage& storage, Location site);
void download(const Storage& storage, void* to, Location site);

/// Whether the two have the same leaves, whatever their names and offsets.
bool same_leaves(const Element& a, const Element& b);

} // namespace brooksim
