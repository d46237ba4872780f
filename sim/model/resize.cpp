#include "sim/model/resize.h"

#include "sim/model/limits.h"

#include <bit>

namespace brooksim {
namespace {

using namespace core;

/// The constants of one axis of the stream.
struct Scale {
  Term from, to, ratio;

  explicit Scale(Builder& builder)
      : from(builder.add_constant(Kind::Int)), to(builder.add_constant(Kind::Int)),
        ratio(builder.add_constant(Kind::Float)) {}

  /// floor(i * from / to) for i below `to`. The product has up to 52 bits, but a float estimate
  /// is off by less than the margin, and what it leaves to divide fits in 32.
  Term operator()(Term i) const {
    constexpr unsigned margin = 24;
    static_assert(std::uint64_t{limits::elements} * 2 * margin <= UINT32_MAX);
    const Term low = apply(Op::FloatToSigned, apply(Op::SignedToFloat, i) * ratio) - margin;
    return low + apply(Op::DivideUnsigned, i * from - low * to, to);
  }
};

/// A launch domain may reach past the output.
Term clamped_position(Builder& builder, unsigned axis, Term size) {
  const Term position = builder.position(axis);
  return select(position < size, position, size - 1);
}

Term scaled_position(Builder& builder, unsigned axis) {
  const Scale scale(builder);
  if (axis < 2)
    return scale(clamped_position(builder, axis, scale.to));

  // The w-slices of a stream lie one after another on the third axis of its buffer.
  const Scale slices(builder);
  const Term plane = clamped_position(builder, axis, scale.to * slices.to);
  const Term z = scale(apply(Op::RemainderUnsigned, plane, scale.to));
  return slices(apply(Op::DivideUnsigned, plane, scale.to)) * scale.from + z;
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

std::vector<Value> resized_coordinates(Builder& builder, const ResizedInput& input) {
  std::vector<Value> coordinates(input.axes.size());
  for (unsigned axis = 0; axis < coordinates.size(); ++axis)
    coordinates[axis] = input.axes[axis] ? scaled_position(builder, axis) : builder.position(axis);
  return coordinates;
}

} // namespace brooksim
