// Which element a subscript names, for each kind of array, and on each SDK.
#pragma once

#include "sim/model/lowering/numbers.h"

namespace brooksim::lowering {

struct Array {
  core::Access access;
  std::vector<core::Memory> leaves;
  /// For a constant array, its sizes as declared; empty for any other.
  std::vector<std::uint32_t> constant_dimensions;
};

struct Element {
  const Array* array;
  std::vector<core::Value> coordinates;
};

enum class Use { Read, Write };

using Evaluate = std::function<Numbers(const typed::Expr&)>;

/// Evaluates the subscripts, and finds the element that they name.
Element address(Context& context, const Array& array, const typed::Subscript& subscript, Use use,
                const Evaluate& evaluate);

} // namespace brooksim::lowering
