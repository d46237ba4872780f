// The address arithmetic that loads.cpp and stores.cpp share.

#include "sim/jit/memory.h"

#include <algorithm>

namespace brooksim::jit {

IrType stored_type(const Ir& ir, Scalar scalar) {
  return is_integer(scalar)        ? ir.integer(8 * size_of(scalar))
         : scalar == Scalar::Float ? ir.f32
                                   : ir.f64;
}

Lanes cell_at(const Gang& gang, const Surface& surface, const std::vector<Lanes>& indices) {
  const Ir& ir = gang.ir;
  Lanes cell = indices.back();
  for (std::size_t axis = indices.size() - 1; axis-- > 0;) {
    cell = gang.map([&](Ref a, Ref b) { return ir.multiply(a, b); }, cell,
                    Lanes{surface.extent[axis]});
    cell = gang.map([&](Ref a, Ref b) { return ir.add(a, b); }, cell, indices[axis]);
  }
  return cell;
}

int stride_along_row(const Coordinates& coordinates) {
  const bool is_one_row =
      std::all_of(coordinates.begin() + 1, coordinates.end(),
                  [](const auto& other) { return is_uniform(other.index.lanes); });
  const std::optional<Progression>& x = coordinates[0].index.progression;
  return x && is_one_row ? x->stride : 0;
}

Ref stays_in_row(const Gang& gang, const Surface& surface, const Progression& x, Ref count) {
  // The limit seldom changes, so this costs one comparison where it is used.
  const Ir& ir = gang.ir;
  Ref span = ir.multiply(ir.subtract(count, ir.int32(1)), ir.int32(x.stride));
  Ref limit = ir.intrinsic("llvm.usub.sat", {surface.extent[0], span});
  return ir.both(x.holds, ir.compare(LLVMIntULT, x.first, limit));
}

Ref address_at(const Ir& ir, const Surface& surface, const std::array<Ref, 3>& position) {
  const auto times = [&](Ref index, Ref bytes) {
    return ir.multiply(ir.cast(LLVMZExt, index, ir.i64), bytes);
  };
  Ref plane = ir.advance(surface.planes[0], times(position[2], surface.plane_bytes));
  Ref row = ir.advance(plane, times(position[1], surface.row_bytes));
  return ir.advance(row, position[0], size_of(surface.format));
}

} // namespace brooksim::jit
