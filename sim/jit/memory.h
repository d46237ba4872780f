// Loads and stores by a whole gang. Each takes the cheapest form that its coordinates allow.
#pragma once

#include "sim/ir/core.h"
#include "sim/jit/calling.h"
#include "sim/jit/progression.h"
#include "sim/jit/words.h"

namespace brooksim::jit {

/// A memory, as generated code sees it.
struct Surface {
  Numeric format;
  /// One plane of packed elements, or else one for each component, which needs no shuffles.
  Refs planes;
  std::array<Ref, 3> extent;
  Ref row_bytes, plane_bytes, lookahead; ///< As in BufferView.
  bool is_unshuffled = false;            ///< See Gang::load_unshuffled().

  unsigned packed_width() const { return format.width / planes.size(); }
  std::size_t packed_size() const { return size_of(format) / planes.size(); }
};

struct Coordinate {
  Operand index;
  /// The float that `index` is rounded down or toward zero from, if any. It is cheaper to clamp.
  std::optional<Lanes> real;
};
using Coordinates = std::vector<Coordinate>;

/// The lanes that are running.
struct Activity {
  Lanes mask;
  Ref count;                 ///< Those from here on never are.
  IrBlock bailout = nullptr; ///< If set, a load may go there rather than clamp or gather.
  bool is_interior = false;  ///< A load's indices are known to be whole, and inside its surface.
  bool unrolls_gathers = false, prefetches = false; ///< See Specialization.
};

/// Room on the stack through which a gang's elements pass when they must be moved one by one.
struct Staging {
  explicit Staging(const Gang& gang)
      : cells(gang.ir.local_bytes(gang.size() * sizeof(std::uint32_t))),
        elements(gang.ir.local_bytes(gang.size() * max_element_size)) {}

  Ref cells, elements;
};

/// Where a gang's stores go under Scattering::ToSink: see Tile and GangStore.
struct Sink {
  Ref sink, send, first_instance;
  core::Memory memory{};
};

IrType stored_type(const Ir& ir, Scalar scalar);

/// The number of the element at `indices`, which lie inside the surface.
Lanes cell_at(const Gang& gang, const Surface& surface, const std::vector<Lanes>& indices);

/// The step of x, if it has a progression and the other coordinates are uniform; otherwise 0.
int stride_along_row(const Coordinates& coordinates);

/// Whether the progression of x holds and stays inside a row in the first `count` lanes.
Ref stays_in_row(const Gang& gang, const Surface& surface, const Progression& x, Ref count);

/// The address of the element at a position that is known to lie inside the surface.
Ref address_at(const Ir& ir, const Surface& surface, const std::array<Ref, 3>& position);

/// A gang's worth of neighbouring elements. Those past the buffer's end come from its slack.
std::vector<Lanes> emit_stream_load(const Gang& gang, const Surface& surface, Ref address);
void emit_prefetch(const Gang& gang, Numeric format, Ref address);
void emit_stream_store(const Gang& gang, const Surface& surface, Ref address,
                       std::vector<Lanes> values, Ref count, const Specialization& specialization,
                       const Staging& staging);

/// As core::Load and core::Store. A store runs its lanes in order, so the highest wins. `pair` is
/// null unless find_neighbours() has paired the load.
std::vector<Lanes> emit_load(const Gang& gang, const Surface& surface,
                             const Coordinates& coordinates, const Activity& activity,
                             const Staging& staging, WordPair* pair);
void emit_store(const Gang& gang, const Surface& surface, const Coordinates& coordinates,
                const std::vector<std::optional<Lanes>>& values, const Activity& activity,
                const Staging& staging, const std::optional<Sink>& sink);

} // namespace brooksim::jit
