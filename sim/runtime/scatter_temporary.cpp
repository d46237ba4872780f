#include "sim/runtime/scatter_temporary.h"

#include "sim/runtime/layout.h"
#include "sim/runtime/storage.h"

#include <fmt/format.h>

namespace brooksim {
namespace {

Numeric format_of(const Storage& target) { return target.info.element.parts.front().leaf.type; }

std::string describe_temporary(const Storage& target) {
  return "the scatter temporary of " + describe(target.info);
}

} // namespace

ScatterTemporary::~ScatterTemporary() {
  if (reservation_)
    target_->pool().card().unreserve(*reservation_);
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
  const Texture texture = scatter_texture(format_of(target), target.info.shape);
  Card& card = target.pool().card();
  if (!target.pool().make_room(texture.size_in_bytes())) {
    const Diagnostic full =
        out_of_memory(card, describe_temporary(target), texture.size_in_bytes(), {});
    return invocation.refuse(failure::no_scatter_temporary, full.message, full.hint);
  }
  target_ = &target;
  reservation_ = card.reserve(texture);
  return true;
}

void ScatterTemporary::copy_in() const {
  if (!reservation_ || target_->written)
    return;
  RuntimeState& runtime = target_->runtime;
  if (target_->assigned_in_secret)
    runtime.notify(&RuntimeObserver::hit_quirk, Quirk::AssignLeavesUnwritten,
                   target_->info.declaration);

  Resource& resource = *target_->resources[0];
  if (!reservation_->address && !target_->holds_zeros)
    resource.buffer =
        runtime.device.engine().allocate(format_of(*target_), resource.buffer->extent);
  runtime.device.fill_from(*reservation_, resource);
}

void ScatterTemporary::copy_out() const {
  if (reservation_ && reservation_->address)
    target_->pool().card().bequeath(target_->buffer(0), *reservation_,
                                    describe_temporary(*target_));
}

} // namespace brooksim
