// What a random kernel is launched on. Each buffer's shape and contents come from the seed and its
// name, and so survive shrinking.
#pragma once

#include "sim/device/engine.h"
#include "tests/random/census.h"
#include "tests/random/generator.h"

#include <set>

namespace brooksim::fuzz {

using Bytes = std::vector<std::byte>;

struct PlannedBuffer {
  core::MemoryInfo memory;
  Extent extent;
  Bytes contents;
  std::optional<std::size_t> in_place_of; ///< The earlier buffer that stands for this one.
};

struct Plan {
  core::Kernel kernel;
  Box domain;
  std::vector<PlannedBuffer> buffers; ///< For a reduction: the inputs, the outputs, the gathers.
  std::vector<core::Bits> constants;
  std::vector<ReductionPass> passes;
  std::set<Circumstance> circumstances;
};

/// Lowers the kernel for a launch that it chooses.
Plan make_plan(const Case& trial, const typed::Kernel& source);

} // namespace brooksim::fuzz
