#include "sim/runtime/stream.h"

#include "sim/runtime/family.h"
#include "sim/runtime/storage.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace brooksim {
namespace {

/// A valid stream's storage, with the device locked.
class Locked {
public:
  explicit Locked(const StreamState& state)
      : storage_(*state.storage), lock_(storage_.runtime.device.mutex()) {}

  Storage& operator*() const { return storage_; }
  Storage* operator->() const { return &storage_; }

private:
  Storage& storage_;
  std::scoped_lock<std::recursive_mutex> lock_;
};

Diagnostic failure_of(const Storage& storage, Location site, std::string_view what) {
  return {.location = site, .message = fmt::format("{} {}", describe(storage.info), what)};
}

/// For a call that no program can have meant. AMD's runtime only set the error code.
void refuse_transfer(Storage& storage, const Failure& failure, Location site,
                     std::string_view what) {
  storage.record(failure);
  storage.runtime.refuse(failure, failure_of(storage, site, what));
}

/// Correct programs copy streams that nothing has written yet, so only the observers are told.
void skip_transfer(Storage& storage, const Failure& failure, Location site, std::string_view what) {
  storage.record(failure);
  if (!storage.runtime.observers.empty())
    storage.runtime.notify(&RuntimeObserver::refused,
                           RefusalEvent{failure.code, failure_of(storage, site, what)});
}

Stream invalid_domain(Storage& storage, const Failure& failure, Location site, std::string_view why,
                      bool is_empty = false) {
  storage.runtime.last_invalid_domain_was_empty = is_empty;
  refuse_transfer(storage, failure, site, fmt::format("has no such domain: {}", why));
  return {};
}

} // namespace

std::string_view name(ErrorCode code) {
  static constexpr std::array<std::string_view, 10> names{"BR_NO_ERROR",
                                                          "BR_ERROR_DECLARATION",
                                                          "BR_ERROR_READ",
                                                          "BR_ERROR_WRITE",
                                                          "BR_ERROR_KERNEL",
                                                          "BR_ERROR_DOMAIN",
                                                          "BR_ERROR_ASSIGN",
                                                          "BR_ERROR_INVALID_PARAMATER",
                                                          "BR_ERROR_NOT_SUPPORTED",
                                                          "BR_ERROR_WARNING"};
  return names[static_cast<std::size_t>(code)];
}

const StreamInfo& Stream::info() const { return state_->storage->info; }

std::size_t Stream::size_in_bytes() const {
  if (!valid() || find_obstacle(info(), state_->storage->runtime.profile.chip))
    return 0;
  return info().shape.count() * info().element.size;
}

void Stream::read(const void* from, Location site) const {
  if (!valid())
    return;
  const Locked storage(*state_);
  if (from == nullptr)
    return refuse_transfer(*storage, failure::read_null, site, "is read from a null pointer");
  if (!allocate(*storage, site))
    return storage->record(failure::read_unallocated);
  upload(from, *storage, site);
  publish(*storage, site);
}

void Stream::write(void* to, Location site) const {
  if (!valid())
    return;
  const Locked storage(*state_);
  if (to == nullptr)
    return refuse_transfer(*storage, failure::write_null, site, "is written to a null pointer");
  if (storage->is_empty())
    return;
  prepare_to_read(*storage, site);
  if (!storage->is_allocated())
    return skip_transfer(*storage, failure::write_unallocated, site,
                         "has never been written, so the host's array is left as it was");
  download(*storage, to, site);
}

void Stream::assign(const Stream& source, Location site) const {
  if (!valid())
    return;
  const Locked to(*state_);
  if (!source.valid())
    return refuse_transfer(*to, failure::assign_invalid, site, "is assigned an invalid stream");
  Storage& from = *source.state_->storage;
  if (from.info.shape != info().shape || !same_leaves(from.info.element, info().element))
    return refuse_transfer(*to, failure::assign_shape, site, "is assigned " + describe(from.info));

  // On one card AMD's runtime did its bookkeeping on the wrong side of the copy.
  RuntimeState& runtime = to->runtime;
  const bool forgets =
      runtime.profile.has(Quirk::AssignLeavesUnwritten) && from.info.card == info().card;
  if (forgets)
    prepare_to_write(from, site);
  else
    prepare_to_read(from, site);
  if (!from.is_allocated())
    return skip_transfer(
        *to, failure::assign_from_unallocated, site,
        fmt::format("is assigned {}, which has never been written", describe(from.info)));
  if (!allocate(*to, site))
    return to->record(failure::assign_to_unallocated);
  if (&from == &*to)
    return;

  const Box whole{.extent = info().shape.extent()};
  for (std::size_t leaf = 0; leaf < from.resources.size(); ++leaf)
    runtime.device.copy(*from.resources[leaf], whole, *to->resources[leaf], whole, site);
  if (!forgets)
    return publish(*to, site);

  if (to->parent || !to->children.empty())
    runtime.notify(&RuntimeObserver::hit_quirk, Quirk::AssignLeavesUnwritten, site);
  to->assigned_in_secret = true;
  to->holds_zeros = to->behind_parent = false;
  to->written |= to->parent != nullptr;
}

Stream Stream::domain(std::span<const std::uint32_t> start, std::span<const std::uint32_t> end,
                      Location site) const {
  if (!valid())
    return {};
  const Locked parent(*state_);
  if (start.empty() || end.empty())
    return invalid_domain(*parent,
                          start.empty() ? failure::domain_null_start : failure::domain_null_end,
                          site, "a corner is a null pointer");
  const Shape& shape = info().shape;
  if (start.size() < shape.rank || end.size() < shape.rank)
    throw Error(site, fmt::format("domain() on {} needs {} numbers for each corner",
                                  describe(info()), shape.rank));

  StreamInfo part{info().element, shape, info().card, info().name + ".domain()", site};
  for (unsigned axis = 0; axis < shape.rank; ++axis) {
    if (start[axis] >= end[axis])
      return invalid_domain(*parent, failure::domain_backwards, site,
                            "it does not start before it ends", start[axis] == end[axis]);
    part.shape.sizes[axis] = end[axis] - start[axis];
    if (part.shape.sizes[axis] > shape.sizes[axis])
      return invalid_domain(*parent, failure::domain_too_large, site,
                            "it is larger than the stream");
  }

  auto child = std::make_shared<Storage>(parent->runtime, std::move(part));
  child->layout_is_wrong = parent->layout_is_wrong;
  child->parent = state_->storage;
  std::copy_n(start.begin(), shape.rank, child->origin.begin());
  parent->children.push_back(child.get());
  return Stream(std::make_shared<StreamState>(StreamState{std::move(child)}));
}

Stream Stream::exec_domain(int instances, Location site) const {
  if (!valid())
    return {};
  const Locked storage(*state_);
  if (instances <= 0)
    return invalid_domain(*storage, failure::no_instances, site, "it has no instances",
                          instances == 0);
  if (info().shape.rank != 1)
    return invalid_domain(*storage, failure::exec_domain_rank, site,
                          "execDomain() is for 1D streams");
  const auto count = static_cast<std::uint32_t>(instances);
  if (count > info().shape.sizes[0])
    return invalid_domain(*storage, failure::too_many_instances, site,
                          "it has more instances than the stream has elements");
  if (storage->has_set_a_domain && storage->runtime.profile.has(Quirk::StickyExecDomain))
    storage->sticky_instances = count;
  return Stream(std::make_shared<StreamState>(StreamState{state_->storage, count}));
}

void Stream::finish() const {
  if (!valid())
    return;
  if (const Locked storage(*state_); !storage->is_empty())
    allocate(*storage, {});
}

ErrorCode Stream::take_error() const {
  if (!valid())
    return ErrorCode::InvalidParameter;
  const Locked storage(*state_);
  if (storage->error == ErrorCode::None && !storage->is_empty())
    allocate(*storage, {});
  return std::exchange(storage->error, ErrorCode::None);
}

const char* Stream::take_error_log() const {
  if (!valid())
    return "Invalid stream\n";
  const Locked storage(*state_);
  storage->messages = 0;
  storage->last_log = std::exchange(storage->log, {});
  return storage->last_log.c_str();
}

void Stream::set_error(ErrorCode code, std::string_view message) const {
  if (valid())
    Locked(*state_)->record({code, message});
}

} // namespace brooksim
