// A gather is the slowest way to fill a vector, so it is the last resort. In order of preference:
// - uniform coordinates make one scalar load;
// - a progression inside a row makes plain vector loads;
// - so do cells that turn out to be consecutive, as under address translation;
// - elements that fit a word may still be spared one: see words.h.
//
// Coordinates are clamped in idle lanes too, so no load needs a mask.

#include "sim/device/host_engine.h"
#include "sim/jit/memory.h"

#include <algorithm>

namespace brooksim::jit {
namespace {

/// Beyond this, most of what a strided load reads would be thrown away. An estimate.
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
  WordPair* pair;
  const Ir& ir = gang.ir;
  IrType scalar = stored_type(ir, surface.format.scalar);
  const unsigned width = surface.packed_width();
  const std::size_t size = surface.packed_size();

  Refs single(Ref cell) const {
    gang.count(Path::UniformLoad);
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
    gang.count(Path::StridedLoad);
    return packed(first_cell, stride);
  }

  Refs packed(Ref first_cell, unsigned stride) const {
    Refs result;
    for (Ref plane : surface.planes)
      append_packed(result, ir.advance(plane, first_cell, size), stride);
    return result;
  }

  Refs anywhere(const Lanes& cells) const {
    if (size != 1 && size != 2 && size != 4)
      return runs_or_one_by_one(cells);
    const std::size_t scalar_bits = 8 * size / width;
    Refs result;
    for (Ref plane : surface.planes) {
      const Lanes words = elements_as_words(plane, cells);
      for (unsigned c = 0; c < width; ++c)
        for (Ref word : words)
          result.push_back(size == 4 && width == 1
                               ? ir.cast(LLVMBitCast, word, scalar)
                               : ir.cast(LLVMTrunc,
                                         ir.binary(LLVMLShr, word, like(word, c * scalar_bits)),
                                         scalar));
    }
    return result;
  }

  /// Each element in the low bytes of a word.
  Lanes elements_as_words(Ref plane, const Lanes& cells) const {
    const unsigned to_a_word = 4 / size;
    const auto each = [&](LLVMOpcode op, const Lanes& values, int operand) {
      return gang.map([&](Ref value) { return ir.binary(op, value, like(value, operand)); },
                      values);
    };
    Ref count = ir.multiply(surface.extent[0], ir.multiply(surface.extent[1], surface.extent[2]));
    Ref length = ir.binary(LLVMUDiv, ir.add(count, ir.int32(to_a_word - 1)), ir.int32(to_a_word));
    // Four vectors of AVX-512 hold a table with an entry for each byte.
    const Words words{gang, plane, length, activity.mask, size == 4 ? 2U : 4U};
    if (size == 4)
      return pair ? words.sharing(*pair, cells) : words.at(cells);
    return gang.map([&](Ref word, Ref shift) { return ir.binary(LLVMLShr, word, shift); },
                    words.at(each(LLVMUDiv, cells, to_a_word)),
                    each(LLVMMul, each(LLVMURem, cells, to_a_word), 8 * size));
  }

  /// Idle lanes count too, so each run lies inside the buffer.
  Refs runs_or_one_by_one(const Lanes& cells) const {
    Gang vector = gang;
    vector.vectors = 1;
    Lanes is_next;
    for (Ref part : cells)
      is_next.push_back(ir.compare(LLVMIntEQ, part, vector.counting_from(ir.lane(part, 0))[0]));
    const auto runs = [&] {
      gang.count(Path::ConsecutiveLoad);
      Refs result(surface.format.width * gang.vectors);
      for (unsigned part = 0; part < gang.vectors; ++part) {
        const Refs components =
            Loader{vector, surface, activity, staging, nullptr}.packed(ir.lane(cells[part], 0), 1);
        for (unsigned c = 0; c < components.size(); ++c)
          result[c * gang.vectors + part] = components[c];
      }
      return result;
    };
    return ir.choose(gang.all(is_next), Odds::Unknown, runs, [&] { return one_by_one(cells); });
  }

  /// Whole elements are copied side by side, which beats a gather for each component.
  Refs one_by_one(const Lanes& cells) const {
    gang.count(Path::LoadByLanes);
    gang.store_packed(staging.cells, {cells});
    // A vector that was stored in pieces could not be loaded until they had all reached the cache.
    const bool fills_vectors = size == 8 || size == 16;
    const unsigned batch = fills_vectors ? std::max<unsigned>(4, 4 * gang.lanes() / size) : 4;
    Refs result;
    for (Ref plane : surface.planes) {
      ir.count(activity.count, ir.int32(batch), [&](Ref first) {
        Ref to = ir.advance(staging.elements, first, size);
        Refs elements;
        for (unsigned i = 0; i < batch; ++i) {
          Ref from = ir.advance(
              plane, ir.load(ir.i32, ir.advance(ir.advance(staging.cells, first, 4), 4 * i)), size);
          if (fills_vectors)
            elements.push_back(ir.load(LLVMVectorType(ir.f32, size / 4), from));
          else
            ir.copy(ir.advance(to, size * i), from, ir.int64(size));
        }
        if (fills_vectors)
          ir.store(ir.concatenate(elements), to);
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
  Refs speculatively(const Coordinates& coordinates, int stride) const {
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
                    activity.bailout, Odds::Likely);
      indices.push_back({whole.first});
    }
    gang.count(Path::SpeculativeLoad);
    Ref cell = cell_at(gang, surface, indices)[0];
    return stride == 0 ? single(cell) : strided(cell, stride);
  }

  Refs at(const Coordinates& coordinates) const {
    const int stride = stride_along_row(coordinates);
    const bool is_strided = stride >= 1 && stride <= max_load_stride;
    const auto can_speculate = [&](const Coordinate& coordinate) {
      const auto& [lanes, progression] = coordinate.index;
      return (is_strided || is_uniform(lanes)) && !(progression && LLVMIsNull(progression->holds));
    };
    if (activity.bailout && std::ranges::all_of(coordinates, can_speculate))
      return speculatively(coordinates, stride);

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
  gang.count(Path::Prefetch);
  Ref reading = ir.int32(0), into_level_2 = ir.int32(2), of_data = ir.int32(1);
  for (std::size_t offset = 0; offset < gang.size() * size_of(format); offset += cache_line)
    ir.intrinsic("llvm.prefetch", {ir.advance(address, offset), reading, into_level_2, of_data});
}

std::vector<Lanes> emit_load(const Gang& gang, const Surface& surface,
                             const Coordinates& coordinates, const Activity& activity,
                             const Staging& staging, WordPair* pair) {
  const Refs parts = Loader{gang, surface, activity, staging, pair}.at(coordinates);
  const std::ptrdiff_t each = std::ssize(parts) / surface.format.width;
  std::vector<Lanes> components;
  for (auto first = parts.begin(); first != parts.end(); first += each)
    components.emplace_back(first, first + each);
  return widened(gang, surface.format.scalar, std::move(components));
}

} // namespace brooksim::jit
