#include "sim/runtime/scatter_temporary.h"

#include "sim/runtime/storage.h"

#include <fmt/core.h>

namespace brooksim {
namespace {

Numeric format_of(const Storage& target) { return target.info.element.parts.front().leaf.type; }

std::string describe_temporary(const Storage& target) {
  return "the scatter temporary of " + describe(target.info);
}

} // namespace

ScatterTemporary::~ScatterTemporary() {
  if (target_ != nullptr)
    target_->card().unreserve(reservation_);
}

Texture ScatterTemporary::texture() const {
  return Texture::of_scatter_temporary(format_of(*target_), target_->info.shape);
}

bool ScatterTemporary::reserve(const Invocation& invocation) {
  if (!invocation.kernel.scatter)
    return true;
  Storage& target = *invocation.operands[*invocation.kernel.scatter].storage;
  if (!scatters_through_temporary(format_of(target), target.info.shape))
    return true;

  if (std::optional<Obstacle> obstacle = find_obstacle(target.info, target.runtime.profile.chip))
    return invocation.refuse(
        failure::no_scatter_temporary,
        fmt::format("cannot allocate {}: {}", describe_temporary(target), obstacle->message),
        std::move(obstacle->hint));
  const std::uint64_t size =
      Texture::of_scatter_temporary(format_of(target), target.info.shape).size_in_bytes();
  const std::optional<Reservation> reservation = target.card().reserve(size);
  if (!reservation) {
    const Diagnostic full = out_of_memory(target.card(), describe_temporary(target), size, {});
    return invocation.refuse(failure::no_scatter_temporary, full.message, full.hint);
  }
  target_ = &target;
  reservation_ = *reservation;
  return true;
}

void ScatterTemporary::copy_in() const {
  if (target_ == nullptr || target_->written)
    return;
  RuntimeState& runtime = target_->runtime;
  if (target_->assigned_in_secret)
    runtime.notify(&Observer::hit_quirk, Quirk::AssignLeavesUnwritten, target_->info.declaration);

  Inheritance inheritance;
  if (reservation_.address) {
    inheritance = target_->card().inherit(texture(), *reservation_.address, *target_->buffers[0]);
  } else if (!target_->holds_zeros) {
    std::unique_ptr<Buffer>& buffer = target_->allocations[0]->buffer;
    buffer = runtime.engine.allocate(buffer->format, buffer->extent);
    target_->buffers[0] = buffer.get();
  }
  announce_allocation(*target_, 0, inheritance, reservation_, true);
}

void ScatterTemporary::copy_out() const {
  if (reservation_.address)
    target_->card().bequeath(*target_->buffers[0], texture(), *reservation_.address,
                             describe_temporary(*target_));
}

} // namespace brooksim
