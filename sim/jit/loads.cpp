// A gather is the slowest way to fill a vector, so it is the last resort. In order of preference:
// - uniform coordinates make one scalar load;
// - a progression inside a row makes plain vector loads, with no check at all in the interior of a
//   launch (see core::find_interior());
// - so does a masked index that keeps its low bits: see runs.h;
// - so do cells that turn out to be consecutive, as under address translation;
// - elements that fit a word may still be spared one: see words.h.
//
// No load needs a mask. Idle lanes are clamped like the others, or run on into the buffer's slack.

#include "sim/device/host_engine.h"
#include "sim/jit/memory.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace brooksim::jit {
namespace {

std::vector<Lanes> widened(const Gang& gang, Scalar scalar, std::vector<Lanes> components) {
  if (size_of(scalar) < 4)
    for (Lanes& component : components)
      for (Ref& part : component)
        part = gang.ir.cast(is_unsigned(scalar) ? LLVMZExt : LLVMSExt, part, gang.ir.i32);
  return components;
}

/// A gang's worth from one plane, `stride` elements apart; an unshuffled surface has no other
/// stride than 1. Any components past a plane's are not wanted.
std::vector<Lanes> elements_at(const Gang& gang, const Surface& surface, Ref address,
                               unsigned stride) {
  IrType scalar = stored_type(gang.ir, surface.format.scalar);
  return surface.is_unshuffled ? gang.load_unshuffled(address, scalar, surface.packed_width())
                               : gang.load_packed(address, scalar, surface.packed_width() * stride);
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

  /// Any components past a plane's are dropped.
  void append(Refs& result, const std::vector<Lanes>& components) const {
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
      append(result, elements_at(gang, surface, ir.advance(plane, first_cell, size), stride));
    return result;
  }

  Refs anywhere(const Lanes& cells) const {
    if (size != 1 && size != 2 && size != 4)
      return runs_or_one_by_one(cells);
    Refs result;
    for (Ref plane : surface.planes)
      append(result, gang.split_words(elements_as_words(plane, cells), scalar, width));
    return result;
  }

  /// Each element in the low bytes of a word.
  Lanes elements_as_words(Ref plane, const Lanes& cells) const {
    Ref length = ir.multiply(surface.extent[0], ir.multiply(surface.extent[1], surface.extent[2]));
    const bool by_lanes = activity.unrolls_gathers && !gang.target.has_fast_gather;
    const Words words{gang,          plane,
                      length,        static_cast<unsigned>(size),
                      activity.mask, by_lanes ? staging.cells : nullptr};
    return pair ? words.sharing(*pair, cells) : words.at(cells);
  }

  /// Idle lanes count too, so each run lies inside the buffer.
  Refs runs_or_one_by_one(const Lanes& cells) const {
    Lanes is_next;
    for (Ref part : cells)
      is_next.push_back(
          ir.compare(LLVMIntEQ, part, gang.with_vectors(1).counting_from(ir.lane(part, 0))[0]));
    const auto consecutive = [&] {
      gang.count(Path::ConsecutiveLoad);
      Refs firsts;
      for (Ref part : cells)
        firsts.push_back(ir.lane(part, 0));
      return runs_from(firsts);
    };
    return ir.choose(gang.all(is_next), Odds::Unknown, consecutive,
                     [&] { return one_by_one(cells); });
  }

  /// Each part is the cells from its first on.
  Refs runs_from(const Refs& firsts) const {
    Refs result(surface.format.width * gang.vectors);
    for (unsigned part = 0; part < gang.vectors; ++part) {
      const Refs components =
          Loader{gang.with_vectors(1), surface, activity, staging, nullptr}.packed(firsts[part], 1);
      for (unsigned c = 0; c < components.size(); ++c)
        result[c * gang.vectors + part] = components[c];
    }
    return result;
  }

  /// Whether the runs hold, and all lie inside a row.
  Ref stay_in_row(const Runs& runs) const {
    Ref greatest = runs.firsts[0];
    for (Ref first : std::span(runs.firsts).subspan(1))
      greatest = ir.intrinsic("llvm.umax", {greatest, first});
    return stays_in_row(gang, surface, {greatest, 1, runs.holds}, ir.int32(gang.lanes()));
  }

  /// Whole elements are copied side by side, which beats a gather for each component.
  Refs one_by_one(const Lanes& cells) const {
    gang.store_packed(staging.cells, {cells});
    Refs result;
    if (activity.unrolls_gathers && !surface.is_unshuffled && size_of(surface.format.scalar) >= 4 &&
        size <= max_element_size) {
      for (Ref plane : surface.planes) // A float3 is read with the next word, at worst of slack.
        append(result, gang.load_each(plane, staging.cells, size, scalar, std::bit_ceil(width)));
      return result;
    }
    gang.count(Path::LoadByLanes);
    // A vector that was stored in pieces could not be loaded until they had all reached the cache.
    const bool fills_vectors = size == 8 || size == 16;
    const unsigned batch = fills_vectors ? std::max<unsigned>(4, 4 * gang.lanes() / size) : 4;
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
      append(result, elements_at(gang, surface, staging.elements, 1));
    }
    return result;
  }

  /// The lanes that must lie inside the row for a strided load to stay within the buffer's slack.
  Ref lanes_to_check(int stride) const {
    return fits_slack(stride) ? activity.count : ir.int32(gang.size());
  }
  bool fits_slack(int stride) const { return stride * size * gang.size() <= HostBuffer::slack; }

  /// `stride` is that of x, and the other coordinates are uniform. Unless it has been proved that
  /// nothing needs clamping, the gang bails out if something does.
  Refs unclamped(const Coordinates& coordinates, int stride, bool is_proved) const {
    std::vector<Lanes> indices;
    for (std::size_t axis = 0; axis < coordinates.size(); ++axis) {
      const auto& [index, real] = coordinates[axis];
      if (real && !index.progression) {
        indices.push_back(clamped(gang, coordinates[axis], surface.extent[axis]));
        continue;
      }
      const Progression whole =
          index.progression ? *index.progression : progression_of(gang, index);
      if (!is_proved)
        ir.proceed_if(
            whole.stride == 0
                ? ir.both(whole.holds, ir.compare(LLVMIntULT, whole.first, surface.extent[axis]))
                : stays_in_row(gang, surface, whole, lanes_to_check(stride)),
            activity.bailout, Odds::Likely);
      indices.push_back({whole.first});
    }
    gang.count(is_proved ? Path::InteriorLoad : Path::SpeculativeLoad);
    const Surface from = is_proved ? proved_start(indices) : starting_at(indices);
    if (stride == 1 && activity.prefetches)
      emit_prefetch(gang, surface.format, ir.advance(from.planes[0], surface.lookahead));
    const Loader there{gang, from, activity, staging, nullptr};
    return stride == 0 ? there.single(ir.int32(0)) : there.strided(ir.int32(0), stride);
  }

  /// The rest of a row, from uniform `indices` on. Only for x = 0 is its extent right.
  Surface starting_at(const std::vector<Lanes>& indices) const {
    Surface row = surface;
    row.extent = {surface.extent[0], ir.int32(1), ir.int32(1)};
    for (Ref& plane : row.planes)
      plane = ir.advance(plane, cell_at(gang, surface, indices)[0], size);
    return row;
  }

  /// The same, with the row, x and any literal offset from it added apart. Then the taps of a
  /// filter share their registers. The parts cannot wrap: LaunchValues knows no larger numbers than
  /// 2^30 - 1.
  Surface proved_start(std::vector<Lanes> indices) const {
    const auto [x, offset] = split_offset(ir, std::exchange(indices[0][0], ir.int32(0)));
    Surface row = starting_at(indices);
    for (Ref& plane : row.planes)
      for (Ref cells : {x, offset})
        plane = ir.advance(plane, ir.cast(LLVMSExt, cells, ir.i64), size);
    return row;
  }

  Refs at(const Coordinates& coordinates) const {
    const int stride = stride_along_row(coordinates);
    const bool is_strided = stride >= 1 && stride <= max_load_stride;
    const auto can_speculate = [&](const Coordinate& coordinate) {
      const auto& [lanes, progression, runs] = coordinate.index;
      return (is_strided || is_uniform(lanes)) && !(progression && LLVMIsNull(progression->holds));
    };
    const bool is_proved = activity.is_interior && fits_slack(stride);
    if ((is_proved || activity.bailout) && std::ranges::all_of(coordinates, can_speculate))
      return unclamped(coordinates, stride, is_proved);

    std::vector<Lanes> indices{{ir.int32(0)}};
    for (std::size_t axis = 1; axis < coordinates.size(); ++axis)
      indices.push_back(clamped(gang, coordinates[axis], surface.extent[axis]));
    // A pair must compare whole cells, since its loads may turn out to lie in different rows.
    if (pair || !std::ranges::all_of(indices, is_uniform)) {
      indices[0] = clamped(gang, coordinates[0], surface.extent[0]);
      return anywhere(cell_at(gang, surface, indices));
    }

    // Within one row, the tests for a pattern need only x, and jammed rows can share them.
    const Surface row = starting_at(indices);
    const Loader in_row{gang, row, activity, staging, nullptr};
    const auto in_general = [&] {
      const Lanes x = clamped(gang, coordinates[0], surface.extent[0]);
      return is_uniform(x) ? in_row.single(x[0]) : in_row.anywhere(x);
    };
    if (const std::optional<Runs>& runs = coordinates[0].index.runs) {
      const auto by_runs = [&] {
        gang.count(Path::MaskedIndex);
        return in_row.runs_from(runs->firsts);
      };
      return ir.choose(stay_in_row(*runs), Odds::Unknown, by_runs, in_general);
    }
    if (!is_strided)
      return in_general();
    const Progression& x = *coordinates[0].index.progression;
    return ir.choose(
        stays_in_row(gang, surface, x, lanes_to_check(stride)), Odds::Likely,
        [&] { return in_row.strided(x.first, stride); }, in_general);
  }
};

} // namespace

std::vector<Lanes> emit_stream_load(const Gang& gang, const Surface& surface, Ref address) {
  return widened(gang, surface.format.scalar, elements_at(gang, surface, address, 1));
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
