// What the engine and its generated code agree on.
#pragma once

#include "base/geometry.h"
#include "sim/ir/core.h"

#include <compare>

namespace brooksim::jit {

inline constexpr unsigned max_gang_size = 64;       ///< So that a mask fits a 64-bit word.
inline constexpr std::size_t max_element_size = 16; ///< In bytes, for all but a reduction's blocks.
inline constexpr std::size_t cache_line = 64;
/// Beyond this, most of what a strided load reads would be thrown away. An estimate.
inline constexpr int max_load_stride = 4;

/// What becomes of a store to a Scatter memory.
enum class Scattering : std::uint8_t { Direct, ToSink };

/// The facts about a launch that its code is compiled for. A kernel is compiled once for each set
/// that it meets, which is seldom more than one.
struct Specialization {
  unsigned vectors = 1;     ///< In a gang.
  bool contained = true;    ///< The domain lies inside every Input and Output.
  bool along_rows = true;   ///< No gang passes from one row to the next. Only one of a group might.
  bool whole_gangs = false; ///< The width of every tile is a multiple of the gang's size.
  bool streaming = false;   ///< Whole gangs are aligned in the Outputs, and go past the caches.
  /// Loads from contained Inputs, and a loop's unclamped ones, ask for what BufferView::lookahead
  /// says.
  bool prefetching = false;
  /// A gang speculates that, in loops, its gathers' indices are whole and need no clamping. If one
  /// is not, it bails out and starts again in general code. The kernel has no Scatter and no
  /// groups.
  bool speculative = false;
  /// As in core::Interior. Gangs inside Tile::interior run code in which these check nothing.
  std::vector<core::Value> interior_loads;
  /// What runs in the gangs outside it, if there are any, and after a bailout: this kernel, or the
  /// one that it is a variant of, which has the same memories and constants.
  const core::Kernel* at_edges = nullptr;
  /// A gather with no pattern is Gang::load_each(), where that is the fastest. It is much more
  /// code.
  bool unrolls_gathers = false;
  /// The kernel has been through core::separate_phases(), and a gang need not be a wavefront. See
  /// phase_loops.h.
  bool has_phases = false;
  bool refines_quotients = false; ///< See quotients.h.
  Scattering scattering = Scattering::Direct;
  /// The kernel is so long that compiling it costs more than a few slower instructions would.
  bool is_long = false;
  /// If not 0, the kernel is compiled as functions of about so many steps (see chunks.h).
  std::size_t chunk_size = 0;

  auto operator<=>(const Specialization&) const = default;
};

/// Where a memory's elements are. Only a contained Input or Output may have gaps between its rows.
struct BufferView {
  std::byte* data;
  std::size_t row_bytes, plane_bytes;
  Extent extent;
  std::size_t lookahead = 0; ///< In bytes, from a gang's elements to those that a later one loads.
};

/// One Store statement, as one gang ran it.
struct GangStore {
  std::uint64_t lanes; ///< A bit for each lane that stores.
  /// Of lane 0. It grows in the order in which instances must commit.
  std::uint64_t first_instance;
  std::uint32_t memory;       ///< The index of the one that is stored to.
  std::uint32_t components;   ///< A bit for each component that is given.
  const std::uint32_t* cells; ///< By lane: the number of the element.
  const std::byte* elements;  ///< By lane, packed.
};

/// The argument of a compiled kernel: a part of a launch.
struct Tile {
  const BufferView* views;
  const core::Bits* constants;
  /// Without groups, the instances to run, all in one plane. With them, the launch's domain.
  Box box;
  Box interior;
  /// Instances that run together; less than the gang's size leaves the other lanes idle.
  std::uint32_t gang_size;
  std::uint32_t first_group, groups;
  std::uint32_t zero; ///< A zero that LLVM cannot see through.
  std::byte* frames;  ///< Room for the gangs that wait at a barrier, aligned to a cache line.
  std::byte* storage; ///< Room for what the chunks of a kernel share, aligned likewise.
  void* sink;
  void (*send)(void* sink, const GangStore* store);
};

/// Runs a tile. Returns the size that `frames` must have; a tile of no groups asks only for that.
using Entry = std::size_t (*)(const Tile*);

/// A kernel's code for one Specialization.
struct Code {
  Entry entry;
  std::size_t storage_size, frames_size; ///< What a Tile needs.
};

/// Memory for Tile::frames or Tile::storage.
class Scratch {
public:
  explicit Scratch(std::size_t size) : lines_(round_up(size, cache_line) / cache_line) {}

  std::byte* data() { return reinterpret_cast<std::byte*>(lines_.data()); }

private:
  struct alignas(cache_line) Line {
    std::array<std::byte, cache_line> bytes;
  };

  std::vector<Line> lines_;
};

} // namespace brooksim::jit
