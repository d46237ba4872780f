#include "sim/runtime/storage.h"

#include <fmt/core.h>

#include <algorithm>

namespace brooksim {
namespace {

/// Lays the fields end to end, as AMD's runtime took them to be. Returns whether that moved any.
bool pack(Element& element) {
  std::size_t end = 0;
  for (Element::Part& part : element.parts)
    part.offset = std::exchange(end, end + size_of(part.leaf.type));
  return std::exchange(element.size, end) != end;
}

bool give_up(Storage& storage, const Failure& failure, const Diagnostic& diagnostic) {
  for (Allocation* allocation : storage.allocations)
    storage.card().release(*allocation);
  storage.allocations.clear();
  storage.allocation_failed = true;
  storage.record(failure);
  if (failure.code == ErrorCode::NotSupported)
    storage.record(failure::no_buffer);
  storage.runtime.refuse(failure, diagnostic);
  return false;
}

} // namespace

Storage::Storage(RuntimeState& runtime, StreamInfo info) : runtime(runtime), info(std::move(info)) {
  if (this->info.name.empty())
    this->info.name = fmt::format("#{}", ++runtime.streams_made);
  if (runtime.profile.has(Quirk::PackedStructs))
    layout_is_wrong = pack(this->info.element);
}

Storage::~Storage() {
  const std::scoped_lock lock(runtime.mutex);
  if (parent)
    std::erase(parent->children, this);
  if (is_allocated())
    runtime.notify(&Observer::freed, info, std::span<Buffer* const>(buffers));
  for (Allocation* allocation : allocations)
    card().release(*allocation);
}

void Storage::record(const Failure& failure) {
  if (error == ErrorCode::None)
    error = failure.code;
  if (messages < runtime.options.error_log_size) {
    ++messages;
    log += failure.log;
  }
}

std::optional<Obstacle> find_obstacle(const StreamInfo& stream, const Chip& chip) {
  const Shape& shape = stream.shape;
  const auto is_double = [](const Element::Part& part) {
    return part.leaf.type.scalar == Scalar::Double;
  };
  if (!chip.has_doubles && std::ranges::any_of(stream.element.parts, is_double))
    return Obstacle{failure::no_doubles,
                    fmt::format("the {} ({}) has no doubles", chip.name, chip.cards),
                    "--chip rv770 accepts it"};
  if (shape.count() == 0)
    return Obstacle{failure::no_memory, "it has no elements"};
  if (shape.count() > limits::elements)
    return Obstacle{failure::too_large,
                    fmt::format("a stream has at most 2^26 elements, the {0}x{0} of the chip's "
                                "largest texture",
                                limits::side),
                    "every chip has this limit: split the stream, or use a wider element type"};
  if (shape.rank == 2 && std::max(shape.sizes[0], shape.sizes[1]) > limits::side)
    return Obstacle{failure::too_large,
                    fmt::format("a 2D stream is one texture, and the chip allows at most {} a side",
                                limits::side),
                    "every chip has this limit, but a 1D stream may have up to 2^26 elements"};
  return std::nullopt;
}

Diagnostic out_of_memory(const Card& card, std::string_view what, std::uint64_t size,
                         Location site) {
  return {.location = site,
          .message =
              fmt::format("{} needs {} bytes of video memory, but only {} are free of the "
                          "{} that --vram-size gives",
                          what, size, card.capacity() - card.bytes_in_use(), card.capacity()),
          .hint = "raise --vram-size, or leave it out for no limit"};
}

bool allocate(Storage& storage, Location site) {
  if (storage.is_allocated() || storage.allocation_failed)
    return storage.is_allocated();
  const StreamInfo& info = storage.info;
  if (info.declaration.file != nullptr)
    site = info.declaration;

  if (std::optional<Obstacle> obstacle = find_obstacle(info, storage.runtime.profile.chip))
    return give_up(
        storage, obstacle->failure,
        {.location = site,
         .message = fmt::format("cannot allocate {}: {}", describe(info), obstacle->message),
         .hint = std::move(obstacle->hint)});

  std::vector<Inheritance> inheritances(info.element.parts.size());
  for (std::size_t leaf = 0; leaf < inheritances.size(); ++leaf) {
    const Numeric format = info.element.parts[leaf].leaf.type;
    Allocation* allocation = storage.card().allocate(format, info, inheritances[leaf]);
    if (allocation == nullptr)
      return give_up(storage, failure::no_memory,
                     out_of_memory(storage.card(), describe(info),
                                   Texture::of_stream(format, info.shape).size_in_bytes(), site));
    storage.allocations.push_back(allocation);
    if (inheritances[leaf].contents != AllocationEvent::Contents::FreedStream)
      storage.runtime.scratch.trim();
  }

  storage.holds_zeros = true;
  for (std::size_t leaf = 0; leaf < inheritances.size(); ++leaf) {
    storage.buffers.push_back(storage.allocations[leaf]->buffer.get());
    storage.holds_zeros &= inheritances[leaf].contents == AllocationEvent::Contents::Zeros;
    announce_allocation(storage, leaf, inheritances[leaf], storage.allocations[leaf]->reservation,
                        false);
  }
  return true;
}

void announce_allocation(const Storage& storage, std::size_t leaf, const Inheritance& inheritance,
                         const Reservation& reservation, bool scatter_temporary) {
  storage.runtime.notify(&Observer::allocated,
                         AllocationEvent{storage.info, leaf, *storage.buffers[leaf],
                                         inheritance.contents, inheritance.previous_owner,
                                         reservation.address, scatter_temporary});
}

void announce_transfer(TransferEvent::Kind kind, const Storage& storage, const Storage* source,
                       Location site) {
  if (storage.layout_is_wrong && source == nullptr)
    storage.runtime.notify(&Observer::hit_quirk, Quirk::PackedStructs, site);
  storage.runtime.notify(&Observer::transferred,
                         TransferEvent{kind, storage.info, storage.buffers,
                                       source != nullptr ? &source->info : nullptr, site});
}

void upload_leaf(Engine& engine, const Element& element, std::size_t leaf, const void* from,
                 Buffer& to) {
  const std::byte* first = static_cast<const std::byte*>(from) + element.parts[leaf].offset;
  if (size_of(to.format) == element.size)
    engine.upload({first, to.size_in_bytes()}, to);
  else
    engine.upload_field(first, element.size, to);
}

void download_leaf(Engine& engine, const Element& element, std::size_t leaf, const Buffer& from,
                   void* to) {
  std::byte* first = static_cast<std::byte*>(to) + element.parts[leaf].offset;
  if (size_of(from.format) == element.size)
    engine.download(from, {first, from.size_in_bytes()});
  else
    engine.download_field(from, first, element.size);
}

void download(const Storage& storage, void* to, Location site) {
  for (std::size_t leaf = 0; leaf < storage.buffers.size(); ++leaf)
    download_leaf(storage.runtime.engine, storage.info.element, leaf, *storage.buffers[leaf], to);
  announce_transfer(TransferEvent::Kind::Write, storage, nullptr, site);
}

bool same_leaves(const Element& a, const Element& b) {
  const auto type = [](const Element::Part& part) { return part.leaf.type; };
  return std::ranges::equal(a.parts, b.parts, {}, type, type);
}

} // namespace brooksim
