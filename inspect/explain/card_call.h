// A call as the card got it: its passes, and the buffers and constants of each.
//
// Engines are spared all this. It is worked out again here, from the runtime's events, in the order
// in which brcc numbered a shader's resources.
#pragma once

#include "sim/runtime/observer.h"

namespace brooksim::explain {

/// A buffer that a pass reads or writes.
struct Resource {
  core::Access access;
  std::string binding;   ///< As in the shader: "i0", "o1", or "g[]" for a scatter.
  std::string parameter; ///< "a", or "p.mass" for a field.
  std::string stream;    ///< Empty for a temporary of a reduction.
  Numeric format;
  Shape shape;
  Surface surface;
  std::vector<std::string> remarks;
};

/// Sixteen bytes of a constant buffer.
struct Slot {
  unsigned buffer = 0, index = 0;
  Scalar scalar = Scalar::Int;
  std::vector<double> values; ///< Exact for every scalar type.
  std::string meaning;
  bool in_array = false; ///< It holds an element of a C array.
};

/// Pixels of the first output's buffer.
struct Rectangle {
  std::uint32_t x = 0, y = 0, width = 0, height = 0;
};

struct CardPass {
  unsigned number = 1;
  std::vector<Rectangle> domain; ///< Empty for a kernel with groups.
  std::uint32_t groups = 0;
  std::optional<Shape> block; ///< In a reduction, the elements that one instance folds.
  std::vector<Resource> resources;
  std::vector<Slot> constants;
};

struct CardCall {
  std::uint64_t number = 0;
  std::string kernel;
  Location site; ///< The call if the host knows it, or else the kernel.
  bool is_reduction = false;
  bool translated = false;
  std::uint32_t group_size = 0;
  unsigned pass_count = 1;
  std::vector<CardPass> passes; ///< Fewer than `pass_count` if each is an event of its own.
};

/// Nothing for the padding of a translated buffer, which the launch before it already covered.
std::optional<CardCall> card_call(const LaunchEvent& event);
CardCall card_call(const ReductionEvent& event);

} // namespace brooksim::explain
