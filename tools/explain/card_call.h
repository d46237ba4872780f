// A call as the card got it: its passes, and the buffers and constants of each.
//
// Engines are spared all this. Here the shader's bindings are filled in from the runtime's events.
#pragma once

#include "sim/runtime/layout.h"
#include "sim/runtime/runtime_observer.h"
#include "sim/runtime/shader_constants.h"

namespace brooksim::explain {

/// A buffer that a pass reads or writes.
struct PassBuffer {
  core::Access access;
  Binding binding;
  std::string parameter; ///< "a", or "p.mass" for a field; empty for a resource of CAL.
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
  std::vector<PassBuffer> buffers;
  std::vector<Slot> constants;
  std::vector<std::vector<Cell>> constant_buffers; ///< The same as words, by buffer and slot.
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

/// The launch is on the padding of a translated buffer. The card ran that with the launch before.
bool is_padding(const PassEvent& event);

/// Nothing for padding.
std::optional<CardCall> card_call(const PassEvent& event);
CardCall card_call(const FoldEvent& event);

} // namespace brooksim::explain
