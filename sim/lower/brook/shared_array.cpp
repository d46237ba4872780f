// On the card each instance owns a run of slots, and may store only to those. AMD's compiler turns
// a subscript into an owner and a slot, by its text for a store and by arithmetic for a load.

#include "sim/lower/brook/shared_array.h"

#include <fmt/format.h>

#include <algorithm>

namespace brooksim::lowering {
namespace {

using core::Op;
using typed::Expr;

/// Whether `expr` is `literal op other` or `other op literal`, for two that `fits` accepts.
bool is_with_literal(const Expr& expr, typed::BinaryOp op,
                     const std::function<bool(double, const Expr&)>& fits) {
  const auto in_order = [&](const Expr& number, const Expr& other) {
    const auto* literal = std::get_if<typed::Literal>(&number.node);
    return literal && fits(literal->value, other);
  };
  const auto* binary = std::get_if<typed::Binary>(&expr.node);
  return binary && binary->op == op &&
         (in_order(*binary->left, *binary->right) || in_order(*binary->right, *binary->left));
}

bool is_position_in_group(const Expr& expr) {
  const auto* swizzle = std::get_if<typed::Swizzle>(&expr.node);
  const auto* position = swizzle ? std::get_if<typed::Position>(&swizzle->vector->node) : nullptr;
  return position && *position == typed::Position::InstanceInGroup && swizzle->components[0] == 0;
}

bool names_own_slot(const Expr& subscript, std::uint32_t slots) {
  return is_with_literal(subscript, typed::BinaryOp::Add, [&](double slot, const Expr& run) {
    return slot < slots && is_with_literal(
                               run, typed::BinaryOp::Multiply,
                               [&](double stride, const Expr& owner) {
                                 return stride == slots && is_position_in_group(owner);
                               });
  });
}

std::optional<Term> stored_element(Emitter& emitter, const Expr& subscript, Term i,
                                   std::uint32_t slots) {
  if (names_own_slot(subscript, slots))
    return i;
  if (std::holds_alternative<typed::Binary>(subscript.node) ||
      std::holds_alternative<typed::Swizzle>(subscript.node))
    throw Error(Diagnostic{
        .location = subscript.location,
        .message = "brcc 1.4 refuses this store: an instance may write only its own slots of a "
                   "shared array",
        .hint = fmt::format(
            "write the subscript as {0} * instanceInGroup().x + k, with a literal k below "
            "{0}",
            slots),
        .offer = emitter.profile.offer_to_switch_off(Quirk::SharedWriteSlot)});
  emitter.hazard(Quirk::SharedWriteSlot);
  return std::nullopt;
}

/// The offset in words should be slot * 4, but is slot * slots. We round it down to an element.
Term loaded_element(Emitter& emitter, Term i, std::uint32_t slots) {
  const Term slot = apply(Op::RemainderUnsigned, i, i.like(slots));
  const Term first = i - slot;
  const Term actual = first + apply(Op::DivideUnsigned, slot * slots, i.like(4));
  emitter.hazard(Quirk::SharedReadOffset, [&] { return actual != i; });
  return actual;
}

} // namespace

std::optional<Term> shared_array_index(Emitter& emitter, const Array& array, const Expr& subscript,
                                       Term i, Use use) {
  const core::Kernel& kernel = emitter.builder.kernel();
  const std::uint32_t length = kernel.memories[index(array.leaves[0])].shared_length;
  const std::uint32_t slots = std::max(length / kernel.group_size, 1U);
  if (use == Use::Write)
    return emitter.profile.has(Quirk::SharedWriteSlot)
               ? stored_element(emitter, subscript, i, slots)
               : i;
  return emitter.profile.has(Quirk::SharedReadOffset) ? loaded_element(emitter, i, slots) : i;
}

} // namespace brooksim::lowering
