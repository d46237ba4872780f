// A call of a kernel that AMD's runtime could make, with random contents. As in plan.h, each comes
// from the seed and its name.
#pragma once

#include "base/shape.h"
#include "sim/lower/brook/bindings.h"
#include "tests/random/generator.h"

namespace brooksim::fuzz {

struct CallArgument {
  Shape shape; ///< For a constant, one element. For a constant array, one row.
  std::vector<std::vector<std::byte>> leaves;
};

struct RandomCall {
  std::vector<CallArgument> arguments; ///< By parameter.
  Technique technique;
  Box domain;             ///< With groups, one row of an element for each instance.
  Extent factor{1, 1, 1}; ///< A reduction runs one pass.
};

RandomCall make_call(const Case& trial, const typed::Kernel& kernel);

} // namespace brooksim::fuzz
