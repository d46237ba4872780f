// A gather is the slowest way to fill a vector, so it is the last resort. In order of preference:
// - uniform coordinates make one scalar load;
// - a progression inside a row makes plain vector loads;
// - cells that turn out to lie close together make two vector loads and a permute.
//
// Coordinates are clamped in idle lanes too, so no load needs a mask.

#include "sim/jit/memory.h"
#include "sim/runtime/host_engine.h"

#include <algorithm>

namespace brooksim::jit {
namespace {

/// Beyond this, most of what a strided load reads would be thrown away.
constexpr int max_load_stride = 4;

std::vector<Lanes> widened(const Gang& gang, Scalar scalar, std::vector<Lanes> components) {
  if (size_of(scalar) < 4)
    for (Lanes& component : components)
      for (Ref& part : component)
        part = gang.ir.cast(is_unsigned(scalar) ? LLVMZExt : LLVMSExt, part, gang.ir.i32);
  return components;
}

Lanes clamped(const Gang& gang, const Coordinate& coordinate, Ref extent) {
  const Ir& ir = gang.ir;
  const auto from_real = [&](Ref real) {
    // In this form the selects are the host's max and min. The first also takes NaN to 0.
    Ref zero = like(real, 0);
    Ref huge = like(real, 0x1p30);
    real = ir.select(ir.compare(LLVMRealOGT, real, zero), real, zero);
    return ir.cast(LLVMFPToSI, ir.select(ir.compare(LLVMRealOLT, real, huge), real, huge), ir.i32);
  };
  const auto from_integer = [&](Ref index) {
    return ir.intrinsic("llvm.smax", {index, like(index, 0)});
  };
  return gang.map([&](Ref index, Ref last) { return ir.intrinsic("llvm.smin", {index, last}); },
                  coordinate.real ? gang.map(from_real, *coordinate.real)
                                  : gang.map(from_integer, coordinate.index.lanes),
                  Lanes{ir.subtract(extent, ir.int32(1))});
}

/// Its functions return the parts of every component, laid end to end.
struct Loader {
  const Gang& gang;
  const Surface& surface;
  const Activity& activity;
  const Staging& staging;
  const Ir& ir = gang.ir;
  IrType scalar = stored_type(ir, surface.format.scalar);
  const unsigned width = surface.packed_width();
  const std::size_t size = surface.packed_size();

  Refs single(Ref cell) const {
    Refs result;
    for (Ref plane : surface.planes)
      for (unsigned c = 0; c < width; ++c)
        result.push_back(
            ir.load(scalar, ir.advance(ir.advance(plane, cell, size), c * size / width)));
    return result;
  }

  void append_packed(Refs& result, Ref address, unsigned stride) const {
    const std::vector<Lanes> components = gang.load_packed(address, scalar, width * stride);
    for (unsigned c = 0; c < width; ++c)
      result.insert(result.end(), components[c].begin(), components[c].end());
  }

  Refs strided(Ref first_cell, unsigned stride) const {
    Refs result;
    for (Ref plane : surface.planes)
      append_packed(result, ir.advance(plane, first_cell, size), stride);
    return result;
  }

  Refs anywhere(const Lanes& cells) const {
    if (size != 4 || width != 1)
      return one_by_one(cells);
    if (gang.target.vectors != VectorSet::Avx512 && gang.target.vectors != VectorSet::Avx2)
      return gathered(cells);

    // A window is two vectors, from the aligned one that holds the cell of the first lane.
    Refs starts;
    Lanes offsets, outside;
    for (Ref part : cells) {
      starts.push_back(ir.both(ir.lane(part, 0), ir.int32(-static_cast<int>(gang.lanes()))));
      offsets.push_back(ir.subtract(part, ir.splat(starts.back(), gang.lanes())));
      outside.push_back(ir.compare(LLVMIntUGE, offsets.back(), like(part, 2 * gang.lanes())));
    }
    return ir.choose(
        gang.any(gang.both(outside, activity.mask)), Odds::Unknown, [&] { return gathered(cells); },
        [&] {
          Refs result;
          for (Ref plane : surface.planes)
            for (unsigned part = 0; part < gang.vectors; ++part)
              result.push_back(from_window(ir.advance(plane, starts[part], size), offsets[part]));
          return result;
        });
  }

  Ref from_window(Ref window, Ref offsets) const {
    Ref low = ir.load(type_of(offsets), window);
    Ref high = ir.load(type_of(offsets), ir.advance(window, gang.lanes() * size));
    Ref words = gang.target.vectors == VectorSet::Avx512
                    ? ir.intrinsic("llvm.x86.avx512.vpermi2var.d.512", {}, {low, offsets, high})
                    : ir.select(ir.compare(LLVMIntSLT, offsets, like(offsets, gang.lanes())),
                                ir.intrinsic("llvm.x86.avx2.permd", {}, {low, offsets}),
                                ir.intrinsic("llvm.x86.avx2.permd", {}, {high, offsets}));
    return ir.cast(LLVMBitCast, words, scalar);
  }

  Refs gathered(const Lanes& cells) const {
    IrType vector = gang.vector_of(scalar);
    Refs result;
    for (Ref plane : surface.planes)
      for (Ref part : cells) {
        Ref addresses = ir.advance(plane, part, size);
        result.push_back(
            ir.intrinsic("llvm.masked.gather", {vector, type_of(addresses)},
                         {addresses, ir.int32(4), ir.splat(ir.truth(true), gang.lanes()),
                          LLVMGetPoison(vector)}));
      }
    return result;
  }

  /// Whole elements are copied side by side, which beats a gather for each component.
  Refs one_by_one(const Lanes& cells) const {
    gang.store_packed(staging.cells, {cells});
    Refs result;
    for (Ref plane : surface.planes) {
      constexpr unsigned unrolled = 4;
      ir.count(activity.count, ir.int32(unrolled), [&](Ref first) {
        for (unsigned i = 0; i < unrolled; ++i) {
          Ref cell = ir.load(ir.i32, ir.advance(ir.advance(staging.cells, first, 4), 4 * i));
          ir.copy(ir.advance(ir.advance(staging.elements, first, size), size * i),
                  ir.advance(plane, cell, size), ir.int64(size));
        }
      });
      append_packed(result, staging.elements, 1);
    }
    return result;
  }

  /// The lanes that must lie inside the row for a strided load to stay within the buffer's slack.
  Ref lanes_to_check(int stride) const {
    return stride * size * gang.size() <= HostBuffer::slack ? activity.count
                                                            : ir.int32(gang.size());
  }

  /// `stride` is that of x, and the other coordinates are uniform.
  Refs hopefully(const Coordinates& coordinates, int stride) const {
    std::vector<Lanes> indices;
    for (std::size_t axis = 0; axis < coordinates.size(); ++axis) {
      const auto& [index, real] = coordinates[axis];
      if (real && !index.progression) {
        indices.push_back(clamped(gang, coordinates[axis], surface.extent[axis]));
        continue;
      }
      const Progression whole =
          index.progression ? *index.progression : progression_of(gang, index);
      ir.proceed_if(whole.stride == 0 ? ir.both(whole.holds, ir.compare(LLVMIntULT, whole.first,
                                                                        surface.extent[axis]))
                                      : stays_in_row(gang, surface, whole, lanes_to_check(stride)),
                    activity.give_up, Odds::Likely);
      indices.push_back({whole.first});
    }
    Ref cell = cell_at(gang, surface, indices)[0];
    return stride == 0 ? single(cell) : strided(cell, stride);
  }

  Refs at(const Coordinates& coordinates) const {
    const int stride = stride_along_row(coordinates);
    const bool is_strided = stride >= 1 && stride <= max_load_stride;
    const auto gives_hope = [&](const Coordinate& coordinate) {
      const auto& [lanes, progression] = coordinate.index;
      return (is_strided || is_uniform(lanes)) && !(progression && LLVMIsNull(progression->holds));
    };
    if (activity.give_up && std::ranges::all_of(coordinates, gives_hope))
      return hopefully(coordinates, stride);

    std::vector<Lanes> indices(coordinates.size());
    for (std::size_t axis = 1; axis < coordinates.size(); ++axis)
      indices[axis] = clamped(gang, coordinates[axis], surface.extent[axis]);
    const auto cells_with = [&](const Lanes& x) {
      indices[0] = x;
      return cell_at(gang, surface, indices);
    };
    const auto in_general = [&] {
      const Lanes cells = cells_with(clamped(gang, coordinates[0], surface.extent[0]));
      return is_uniform(cells) ? single(cells[0]) : anywhere(cells);
    };

    if (!is_strided)
      return in_general();
    const Progression& x = *coordinates[0].index.progression;
    return ir.choose(
        stays_in_row(gang, surface, x, lanes_to_check(stride)), Odds::Likely,
        [&] { return strided(cells_with({x.first})[0], stride); }, in_general);
  }
};

} // namespace

std::vector<Lanes> emit_stream_load(const Gang& gang, Numeric format, Ref address) {
  return widened(gang, format.scalar,
                 gang.load_packed(address, stored_type(gang.ir, format.scalar), format.width));
}

void emit_prefetch(const Gang& gang, Numeric format, Ref address) {
  const Ir& ir = gang.ir;
  Ref reading = ir.int32(0), into_level_2 = ir.int32(2), of_data = ir.int32(1);
  for (std::size_t offset = 0; offset < gang.size() * size_of(format); offset += cache_line)
    ir.intrinsic("llvm.prefetch", {ir.advance(address, offset), reading, into_level_2, of_data});
}

std::vector<Lanes> emit_load(const Gang& gang, const Surface& surface,
                             const Coordinates& coordinates, const Activity& activity,
                             const Staging& staging) {
  const Refs parts = Loader{gang, surface, activity, staging}.at(coordinates);
  const std::ptrdiff_t each = std::ssize(parts) / surface.format.width;
  std::vector<Lanes> components;
  for (auto first = parts.begin(); first != parts.end(); first += each)
    components.emplace_back(first, first + each);
  return widened(gang, surface.format.scalar, std::move(components));
}

} // namespace brooksim::jit
