// The words that AMD's runtime puts in a shader's constant buffers.
//
// Engines take a flat list of scalars instead. This is for whoever shows or runs the shader itself.
#pragma once

#include "base/shape.h"
#include "sim/lower/brook/bindings.h"

namespace brooksim {

/// Sixteen bytes of a constant buffer or of `g[]`.
using Cell = std::array<std::uint32_t, 4>;

/// One packed element as a register holds it: a small integer is widened, a double is two words,
/// and a `fixed` is a float.
Cell to_cell(Numeric format, const std::byte* element);

/// The cells of `count` elements in the host's memory: one for each leaf of each.
std::vector<Cell> host_cells(const Type& type, const void* elements, std::size_t count);

/// What one pass is given.
struct PassArguments {
  /// By parameter: the shape of a stream, or the cells of a constant or of a constant array.
  std::vector<std::variant<Shape, std::vector<Cell>>> parameters;
  Shape first_output;
  Extent factor{1, 1, 1}; ///< In a reduction.
};

/// The slots of `cb0`, `cb1`, ... The last buffer is empty if the shader has no single constants.
std::vector<std::vector<Cell>> constant_buffers(const Bindings& bindings,
                                                const PassArguments& arguments);

} // namespace brooksim
