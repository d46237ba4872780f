#include "sim/lower/brook/index_of.h"

namespace brooksim::lowering {
namespace {

Term in_domain(core::Builder& builder, unsigned axis) {
  return axis < 3 ? builder.position(axis) : builder.integer(0);
}

Term in_stream(core::Builder& builder, const StreamPlace& place, unsigned axis) {
  const auto in_buffer = [&](unsigned which) {
    return place.resized.empty() || which == 3 ? in_domain(builder, which)
                                               : builder.term(place.resized[which]);
  };
  if (axis < 2 || !place.depth)
    return in_buffer(axis);
  return apply(axis == 2 ? core::Op::RemainderUnsigned : core::Op::DivideUnsigned, in_buffer(2),
               *place.depth);
}

} // namespace

Numbers index_of(Emitter& emitter, const StreamPlace& place,
                 std::span<const std::size_t> components) {
  core::Builder& builder = emitter.builder;
  const bool names_element = emitter.profile.sdk.indexof_names_element;
  Numbers result;
  for (const unsigned axis : components) {
    const Term term = names_element ? in_stream(builder, place, axis) : in_domain(builder, axis);
    const bool is_split = place.depth && axis >= 2;
    if (!names_element && (is_split || !place.resized.empty()))
      emitter.differs(is_split ? difference::fourth_axis : difference::resized_indexof,
                      [&] { return term != in_stream(builder, place, axis); });
    result.push_back({term, Scalar::Float});
    if (emitter.profile.has(Quirk::IntegerIndexOf))
      result.back().mistaken_for_int = Quirk::IntegerIndexOf;
  }
  return result;
}

} // namespace brooksim::lowering
