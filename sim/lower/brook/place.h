// Something that can be read and assigned: a variable or an array element, or a part of one.
#pragma once

#include "sim/lower/brook/addressing.h"

namespace brooksim::lowering {

/// The scalars of a source variable: the components of its leaves, end to end.
using Variables = std::vector<core::Variable>;

struct Place {
  std::variant<Variables, ArrayElement> storage;
  std::vector<std::size_t> selection; ///< Which scalars of the whole, in order.
};

/// How many scalars a value of the type has.
std::size_t scalar_count(const Type& type);

/// Declares one core variable for each scalar, named "v", "v.x" or "v.pos.x".
Variables declare(core::Builder& builder, const std::string& name, const Type& type);

Place whole(std::variant<Variables, ArrayElement> storage, const Type& type);
Numbers read(core::Builder& builder, const Place& place);
void write(core::Builder& builder, const Place& place, const Numbers& value);

} // namespace brooksim::lowering
