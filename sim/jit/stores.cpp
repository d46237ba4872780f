// Neighbouring cells take plain vector stores. Any others are stored a lane at a time, in order.

#include "sim/jit/memory.h"

#include <algorithm>

namespace brooksim::jit {
namespace {

Lanes narrowed(const Gang& gang, Scalar scalar, Lanes value) {
  if (size_of(scalar) < 4)
    for (Ref& part : value)
      part = gang.ir.cast(LLVMTrunc, part, stored_type(gang.ir, scalar));
  return value;
}

struct Storer {
  const Gang& gang;
  const Surface& surface;
  const Staging& staging;
  const Ir& ir = gang.ir;
  const std::size_t scalar_size = size_of(surface.format.scalar);
  std::vector<Lanes> components{}; ///< Zero where none is given.
  std::uint32_t given = 0;         ///< A bit for each component.

  bool is_given(unsigned component) const { return (given >> component & 1) != 0; }
  bool is_whole() const { return given + 1 == 1U << components.size(); }
  bool is_planar() const { return surface.packed_width() == 1; }

  Ref address_of(Ref cell, unsigned component) const {
    const unsigned width = surface.packed_width();
    return ir.advance(ir.advance(surface.planes[component / width], cell, surface.packed_size()),
                      component % width * scalar_size);
  }

  void whole_gang(Ref first_cell) const {
    if (!is_planar())
      return gang.store_packed(address_of(first_cell, 0), components);
    for (unsigned c = 0; c < components.size(); ++c)
      if (is_given(c))
        gang.store_packed(address_of(first_cell, c), {components[c]});
  }

  void masked_planes(Ref first_cell, const Lanes& mask) const {
    for (unsigned c = 0; c < components.size(); ++c) {
      const Lanes parts = gang.spread(components[c]);
      for (unsigned part = 0; is_given(c) && part < gang.vectors; ++part) {
        Ref address = ir.advance(address_of(first_cell, c), part * gang.lanes() * scalar_size);
        ir.store_masked(parts[part], address, mask[part]);
      }
    }
  }

  /// Puts the cells and elements in the staging area. Returns a bit for each lane that stores.
  Ref stage(const Coordinates& coordinates, Lanes mask) const {
    std::vector<Lanes> indices;
    for (std::size_t axis = 0; axis < coordinates.size(); ++axis) {
      indices.push_back(coordinates[axis].index.lanes);
      mask = gang.both(mask, is_inside(coordinates, axis));
    }
    gang.store_packed(staging.cells, {cell_at(gang, surface, indices)});
    gang.store_packed(staging.elements, components);
    return gang.bits(mask);
  }

  Lanes is_inside(const Coordinates& coordinates, std::size_t axis) const {
    return gang.map([&](Ref index, Ref extent) { return ir.compare(LLVMIntULT, index, extent); },
                    coordinates[axis].index.lanes, Lanes{surface.extent[axis]});
  }

  void one_by_one(const Coordinates& coordinates, const Lanes& mask) const {
    gang.count(Path::StoreByLanes);
    const std::size_t size = size_of(surface.format);
    ir.for_each_bit(stage(coordinates, mask), [&](Ref lane) {
      Ref cell = ir.load(ir.i32, ir.advance(staging.cells, lane, 4));
      Ref element = ir.advance(staging.elements, lane, size);
      if (is_whole() && surface.planes.size() == 1)
        return ir.copy(address_of(cell, 0), element, ir.int64(size));
      for (unsigned c = 0; c < components.size(); ++c)
        if (is_given(c))
          ir.copy(address_of(cell, c), ir.advance(element, c * scalar_size), ir.int64(scalar_size));
    });
  }

  void direct(const Coordinates& coordinates, const Lanes& mask) const {
    if (stride_along_row(coordinates) != 1 || !(is_planar() || is_whole()))
      return one_by_one(coordinates, mask);

    const Progression& x = *coordinates[0].index.progression;
    std::vector<Lanes> first{{x.first}};
    Ref is_run = stays_in_row(gang, surface, x, ir.int32(gang.size()));
    for (std::size_t axis = 1; axis < coordinates.size(); ++axis) {
      first.push_back(coordinates[axis].index.lanes);
      is_run = ir.both(is_run, is_inside(coordinates, axis)[0]);
    }
    Ref cell = cell_at(gang, surface, first)[0];
    const bool can_mask = is_planar() && gang.target.vectors == VectorSet::Avx512;
    ir.when(
        can_mask ? is_run : ir.both(is_run, gang.all(mask)), Odds::Likely,
        [&] {
          gang.count(Path::VectorStore);
          can_mask ? masked_planes(cell, mask) : whole_gang(cell);
        },
        [&] { one_by_one(coordinates, mask); });
  }

  void send(const Coordinates& coordinates, const Lanes& mask, const Sink& sink) const {
    Ref store = ir.local_bytes(sizeof(GangStore));
    const auto set = [&](std::size_t offset, Ref value) {
      ir.store(value, ir.advance(store, offset));
    };
    set(offsetof(GangStore, lanes), stage(coordinates, mask));
    set(offsetof(GangStore, first_instance), sink.first_instance);
    set(offsetof(GangStore, memory), ir.int32(index(sink.memory)));
    set(offsetof(GangStore, components), ir.int32(given));
    set(offsetof(GangStore, cells), staging.cells);
    set(offsetof(GangStore, elements), staging.elements);
    ir.call(LLVMVoidTypeInContext(ir.context()), sink.send, {sink.sink, store});
  }
};

} // namespace

void emit_stream_store(const Gang& gang, const Surface& surface, Ref address,
                       std::vector<Lanes> values, Ref count, const Specialization& specialization,
                       const Staging& staging) {
  const Ir& ir = gang.ir;
  const Numeric format = surface.format;
  for (Lanes& value : values)
    value = narrowed(gang, format.scalar, value);
  const auto store = [&](Ref to, bool streaming) {
    surface.is_unshuffled ? gang.store_unshuffled(to, values, streaming)
                          : gang.store_packed(to, values, streaming);
  };
  const auto any_count = [&] {
    gang.count(Path::PartialGang);
    store(staging.elements, false);
    ir.copy(address, staging.elements, ir.multiply(count, ir.int32(size_of(format))));
  };
  // Allocating registers takes time for each value and each block that it lives through.
  if (specialization.is_long)
    return any_count();
  ir.when(
      ir.compare(LLVMIntEQ, count, ir.int32(gang.size())), Odds::Likely,
      [&] { store(address, specialization.streaming); }, any_count);
}

void emit_store(const Gang& gang, const Surface& surface, const Coordinates& coordinates,
                const std::vector<std::optional<Lanes>>& values, const Activity& activity,
                const Staging& staging, const std::optional<Sink>& sink) {
  const Scalar scalar = surface.format.scalar;
  Storer storer{gang, surface, staging};
  for (std::size_t c = 0; c < values.size(); ++c) {
    storer.components.push_back(values[c] ? narrowed(gang, scalar, *values[c])
                                          : Lanes{LLVMConstNull(stored_type(gang.ir, scalar))});
    storer.given |= values[c] ? 1U << c : 0;
  }
  if (sink)
    storer.send(coordinates, activity.mask, *sink);
  else
    storer.direct(coordinates, activity.mask);
}

} // namespace brooksim::jit
