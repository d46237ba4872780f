#include "sim/lower/brook/resize.h"

#include "sim/chip/chip.h"

#include <bit>

namespace brooksim {
namespace {

using namespace core;

/// A launch domain may reach past the output.
Term clamped_position(Builder& builder, unsigned axis, Term size) {
  const Term position = builder.position(axis);
  return select(position < size, position, size - 1);
}

} // namespace

ResizedInput plan_resize(std::size_t parameter, const StreamSizes& from, const StreamSizes& to,
                         std::vector<Bits>& constants) {
  const auto differs = [&](unsigned axis) { return from[axis] != to[axis]; };
  const ResizedInput input{parameter, {differs(0), differs(1), differs(2) || differs(3)}};
  for (unsigned axis = 0; axis < from.size(); ++axis) {
    if (!input.axes[std::min(axis, 2U)])
      continue;
    const auto ratio = static_cast<float>(static_cast<double>(from[axis]) / to[axis]);
    constants.insert(constants.end(), {from[axis], to[axis], std::bit_cast<std::uint32_t>(ratio)});
  }
  return input;
}

Resizer::Resizer(Builder& builder, const ResizedInput& input) : builder_(builder) {
  for (unsigned axis = 0; axis < scales_.size(); ++axis)
    if (input.axes[std::min(axis, 2U)])
      scales_[axis] = Scale{builder.add_constant(Kind::Int), builder.add_constant(Kind::Int),
                            builder.add_constant(Kind::Float)};
}

std::array<Term, 3> Resizer::coordinates(Division division) const {
  return {coordinate(0, division), coordinate(1, division), coordinate(2, division)};
}

Term Resizer::coordinate(unsigned axis, Division division) const {
  if (!scales_[axis])
    return builder_.position(axis);
  const Scale& scale = *scales_[axis];
  if (axis < 2)
    return scale(clamped_position(builder_, axis, scale.to), division);

  // The w-slices of a stream lie one after another on the third axis of its buffer.
  const Scale& slices = *scales_[3];
  const Term plane = clamped_position(builder_, axis, scale.to * slices.to);
  const Term z = scale(apply(Op::RemainderUnsigned, plane, scale.to), division);
  return slices(apply(Op::DivideUnsigned, plane, scale.to), division) * scale.from + z;
}

/// floor(i * from / to) for i below `to`. The product has up to 52 bits, but a float estimate is
/// off by less than the margin, and what it leaves to divide fits in 32.
Term Resizer::Scale::operator()(Term i, Division division) const {
  const Term real = apply(Op::SignedToFloat, i);
  if (division == Division::InFloat) { // The host works out the factor, and the card divides by it.
    const Term numerator = apply(Op::SignedToFloat, to);
    const Term factor = apply(Op::Quotient, numerator, apply(Op::SignedToFloat, from));
    return apply(Op::FloatToSigned, apply(Op::Divide, real, factor));
  }
  constexpr unsigned margin = 24;
  static_assert(std::uint64_t{limits::elements} * 2 * margin <= UINT32_MAX);
  const Term low = apply(Op::FloatToSigned, real * ratio) - margin;
  return low + apply(Op::DivideUnsigned, i * from - low * to, to);
}

} // namespace brooksim
