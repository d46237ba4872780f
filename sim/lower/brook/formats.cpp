#include "sim/lower/brook/formats.h"

#include <algorithm>

namespace brooksim::lowering {
namespace {

using core::Op;
using core::Term;

Term missing_component(core::Builder& builder, Numeric format, std::size_t component) {
  return builder.literal(format.is_fixed ? core::Kind::Float : core::kind_of(format.scalar),
                         component == 3 ? 1 : 0);
}

/// A NaN becomes 0.
Term to_fixed(Term x, Numeric format) {
  const Term positive = apply(Op::Max, x, x.like(0));
  const Term unit = apply(Op::Min, positive, x.like(1));
  return apply(Op::FloatToUnsigned, unit * fixed_one(format) + 0.5);
}

} // namespace

std::vector<Term> from_stored(std::vector<Term> stored, Numeric format, Numeric type) {
  if (stored.size() > type.width)
    stored.resize(type.width);
  if (format.is_fixed)
    for (Term& term : stored) {
      const Term whole = apply(Op::SignedToFloat, term);
      term = apply(Op::Quotient, whole, whole.like(fixed_one(format)));
    }
  while (stored.size() < type.width)
    stored.push_back(missing_component(*stored[0].builder, format, stored.size()));
  return stored;
}

std::vector<std::optional<core::Value>>
to_stored(core::Builder& builder, std::vector<std::optional<core::Value>> given, Numeric format) {
  if (std::count(given.begin(), given.end(), std::nullopt) == 0)
    while (given.size() < format.width)
      given.emplace_back(missing_component(builder, format, given.size()).value);
  given.resize(format.width);
  for (std::optional<core::Value>& value : given)
    if (value && format.is_fixed)
      value = to_fixed(builder.term(*value), format).value;
  return given;
}

} // namespace brooksim::lowering
