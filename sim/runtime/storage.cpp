#include "sim/runtime/storage.h"

#include "sim/runtime/layout.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace brooksim {
namespace {

/// Lays the fields end to end, as AMD's runtime took them to be. Returns whether that moved any.
bool remove_padding(Element& element) {
  std::size_t end = 0;
  for (Element::Part& part : element.parts)
    part.offset = std::exchange(end, end + size_of(part.leaf.type));
  return std::exchange(element.size, end) != end;
}

void note_wrong_layout(const Storage& storage, Location site) {
  if (storage.layout_is_wrong)
    storage.runtime.notify(&RuntimeObserver::hit_quirk, Quirk::PackedStructs, site);
}

void release_resources(Storage& storage) {
  for (Resource* resource : storage.resources)
    storage.pool().release(*resource);
  storage.resources.clear();
}

bool give_up(Storage& storage, const Failure& failure, const Diagnostic& diagnostic) {
  release_resources(storage);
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
    layout_is_wrong = remove_padding(this->info.element);
}

Storage::~Storage() {
  const std::scoped_lock lock(runtime.device.mutex());
  if (parent)
    std::erase(parent->children, this);
  release_resources(*this);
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

  storage.holds_zeros = true;
  for (std::size_t leaf = 0; leaf < info.element.parts.size(); ++leaf) {
    const Numeric format = info.element.parts[leaf].leaf.type;
    ResourceLabel label = label_of(info, leaf);
    if (Resource* freed = storage.pool().recycle(format, label)) {
      storage.resources.push_back(freed);
      storage.holds_zeros = false;
    } else if (Resource* fresh = storage.pool().allocate(format, std::move(label))) {
      storage.resources.push_back(fresh);
      storage.runtime.scratch.trim();
    } else {
      return give_up(storage, failure::no_memory,
                     out_of_memory(storage.pool().card(), describe(info),
                                   stream_texture(format, info.shape).size_in_bytes(), site));
    }
  }
  return true;
}

void upload(const void* from, const Storage& storage, Location site) {
  const Element& element = storage.info.element;
  note_wrong_layout(storage, site);
  for (std::size_t leaf = 0; leaf < element.parts.size(); ++leaf)
    storage.runtime.device.upload(static_cast<const std::byte*>(from) + element.parts[leaf].offset,
                                  element.size, *storage.resources[leaf], site);
}

void download(const Storage& storage, void* to, Location site) {
  const Element& element = storage.info.element;
  note_wrong_layout(storage, site);
  for (std::size_t leaf = 0; leaf < element.parts.size(); ++leaf)
    storage.runtime.device.download(*storage.resources[leaf],
                                    static_cast<std::byte*>(to) + element.parts[leaf].offset,
                                    element.size, site);
}

bool same_leaves(const Element& a, const Element& b) {
  const auto type = [](const Element::Part& part) { return part.leaf.type; };
  return std::ranges::equal(a.parts, b.parts, {}, type, type);
}

} // namespace brooksim
