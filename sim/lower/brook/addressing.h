// Which element a subscript names, for each kind of array, and on each SDK.
#pragma once

#include "sim/lower/brook/numbers.h"

namespace brooksim::lowering {

struct Array {
  core::Access access;
  std::vector<core::Memory> leaves;
  std::vector<Numeric> types; ///< Of the leaves as the kernel sees them, whatever their formats.
  /// For a constant array, its sizes as declared; empty for any other.
  std::vector<std::uint32_t> constant_dimensions;
  std::optional<Term> depth; ///< For a stream that has four subscripts, its size on z.
};

struct ArrayElement {
  const Array* array;
  std::vector<core::Value> coordinates;
  /// For a core::BoundsCheck before each store: the coordinates as the program wrote them.
  std::optional<std::vector<core::Value>> to_check;
};

enum class Use { Read, Write };

using Evaluate = std::function<Numbers(const typed::Expr&)>;

/// Evaluates the subscripts, and finds the element that they name.
ArrayElement address(Emitter& emitter, const Array& array, const typed::Subscript& subscript,
                     Use use, const Evaluate& evaluate);

} // namespace brooksim::lowering
