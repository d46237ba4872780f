// The core tree: the one form of a kernel that every engine runs.
//
// It is scalar, typed and structured. A Value is defined once and may be used later in the same
// block or in blocks nested there; a Variable carries data around control flow. Vectors, structs,
// sub-kernels, conversions and the bugs of AMD's compiler are gone, so no engine knows of them.
// Nothing here is undefined: every operation has one result for every operand.
//
// verify.h has the rules that a tree must keep, print.h its text, and pipeline.h the passes.
#pragma once

#include "base/numeric.h"
#include "base/source.h"
#include "sim/ir/op.h"

#include <algorithm>
#include <array>
#include <optional>
#include <variant>
#include <vector>

namespace brooksim::core {

enum class Value : std::uint32_t {};    ///< Indexes Kernel::values.
enum class Variable : std::uint32_t {}; ///< Indexes Kernel::variables.
enum class Memory : std::uint32_t {};   ///< Indexes Kernel::memories.
enum class Label : std::uint32_t {};    ///< Names a Region; below Kernel::label_count.

template <class Id>
constexpr std::size_t index(Id id) {
  return static_cast<std::size_t>(id);
}

// What a value can be defined as.

struct Literal {
  Bits bits;
};

struct Apply {
  Op op;
  std::array<Value, 3> operands; ///< The first arity(op) count.
};

struct Read {
  Variable variable;
};

/// One scalar of the launch's constants.
struct Constant {
  std::uint32_t slot;
};

/// The instance's coordinate on an axis (0 is x, up to 2), domain offset included.
struct Position {
  unsigned axis;
};

/// The instance's number in its group.
struct PositionInGroup {};

/// The extent, on an axis, of the buffer bound to a memory.
struct Size {
  Memory memory;
  unsigned axis;
};

// Statements.

struct Stmt;
using Block = std::vector<Stmt>;

struct Let {
  using Definition = std::variant<Literal, Apply, Read, Constant, Position, PositionInGroup, Size>;
  Value result;
  Definition definition;
};

/// Starts a variable's life, before any Read or Write of it, which stay within this block. It
/// holds zero, and counts as unassigned.
struct Declare {
  Variable variable;
};

struct Write {
  Variable variable;
  Value value;
};

/// Reads one whole element. Each axis clamps to the edge. Small integers widen to Int.
struct Load {
  Memory memory;
  /// One to three signed Ints, x first, the rest 0. An Input has none: it is read at Position.
  std::vector<Value> coordinates;
  std::vector<Value> results; ///< One per component.
};

/// Writes one element; outside the buffer it does nothing. Small integers keep their low bits.
struct Store {
  Memory memory;
  std::vector<Value> coordinates; ///< As for Load. An Output has none.
  /// One per component. Only a Scatter or Shared store may leave some out, and so unchanged.
  std::vector<std::optional<Value>> values;
};

struct If {
  Value condition;
  Block then_block, else_block;
  bool is_artificial = false; ///< The source has no such branch, so a trace leaves it out.
};

/// A block that can be left early. A loop is a region that repeats until it is left; `continue`
/// and `return` leave plain regions around a loop's or a kernel's body.
struct Region {
  Label label;
  bool repeats;
  Block body;
};

/// Goes on after the enclosing region with this label. It is the last statement of its block.
struct Leave {
  Label label;
};

/// Waits until every instance of the group has reached a barrier or ended.
struct Barrier {
  /// A fence does not wait. It marks where the program leans on a wavefront's lockstep, for an
  /// engine that otherwise runs instances apart: there, those at the earliest fence in the tree go
  /// on first. A loop that has a fence should also end with one, so that none runs a trip ahead.
  bool is_fence = false;
};

// The next two are for the sanitizer. They have no effect, and appear only if lowering is asked.

/// Something doubtful happens here when the condition holds.
struct Hazard {
  std::uint32_t number; ///< Indexes Kernel::hazards.
  Value condition;
};

/// The program means to store to this element, which should lie inside the memory. The Store
/// itself cannot tell: its coordinates are where the card would put the element.
struct BoundsCheck {
  Memory memory;
  std::vector<Value> coordinates; ///< As for Load.
};

struct Stmt {
  std::variant<Let, Declare, Write, Load, Store, If, Region, Leave, Barrier, Hazard, BoundsCheck>
      node;
  Location location;
};

// What a kernel works on.

enum class Access {
  Input,   ///< Loaded once, at the top of the kernel.
  Output,  ///< Stored once, whole, at the end, so it may be the same buffer as an Input.
  Gather,  ///< Loaded anywhere. Never the same buffer as an Output or Scatter.
  Scatter, ///< Stored and loaded anywhere, with the result of running instances in row-major order.
  Shared,  ///< One per group, zero at its start. No buffer is bound to it.
};

struct MemoryInfo {
  std::string name; ///< "a", or "p.mass" for a field of a struct stream.
  Access access;
  Numeric format;
  std::uint32_t shared_length = 0; ///< Elements, for Shared.

  // Lowering leaves these for its runtime and for reports. No pass or engine reads them.
  std::size_t parameter = 0;   ///< Which parameter of the source kernel,
  std::size_t leaf = 0;        ///< and which of the scalars and vectors in its type.
  bool is_resized = false;     ///< A Gather that the source has as an input of another size.
  Location location;           ///< Of the parameter.
  bool is_bookkeeping = false; ///< The runtime's own, such as the count of each instance's pushes.
};

/// Only the kind of `scalar` has any effect. The rest is for traces and reports.
struct VariableInfo {
  std::string name; ///< "sum", "pos.x"; empty for one that lowering made up.
  Scalar scalar;    ///< As declared.
  Location location;
  bool is_return_value = false; ///< It holds what an inlined function returns.
  bool stays_in_memory = false; ///< See split_variables().
};

/// What the sanitizer says of a Hazard.
struct HazardInfo {
  enum class Cause { LostPrecision, CompilerBug, OtherDialect, Clamping };

  Cause cause;
  std::string name;   ///< "mixed-signedness"
  std::string effect; ///< What goes wrong.
  std::string remedy; ///< How to write the program so that it does not.
};

inline constexpr std::uint32_t min_wavefront_size = 32, max_wavefront_size = 64;

/// The kernel of a reduction is its step. With n leaves in the element type, memories [0, n) are
/// Inputs for the accumulator, [n, 2n) Inputs for the element, [2n, 3n) Outputs for the result.
/// Any more are Gathers.
///
/// A group runs as wavefronts, of the chip's size. A wavefront runs in lockstep, statement by
/// statement (a then-block before its else-block, the highest instance's Shared store winning), and
/// between barriers the wavefronts run in order. Only a race on Shared memory can tell.
struct Kernel {
  std::string name;
  Location location;
  bool is_reduction = false;
  std::uint32_t group_size = 0;                      ///< 0 for a kernel without groups.
  std::uint32_t wavefront_size = max_wavefront_size; ///< Or min_wavefront_size.
  std::vector<MemoryInfo> memories;                  ///< Shared ones come last.
  std::vector<Kind> constants;                       ///< Lowering chooses their order.
  std::vector<Kind> values;
  std::vector<VariableInfo> variables;
  std::vector<HazardInfo> hazards;
  std::uint32_t label_count = 0;
  Block body;

  Kind kind(Value value) const { return values[index(value)]; }
  Kind kind(Variable variable) const { return kind_of(variables[index(variable)].scalar); }
  bool stays_in_memory(Variable variable) const {
    return variables[index(variable)].stays_in_memory;
  }

  /// The n of a reduction's step.
  std::size_t reduced_leaves() const {
    return std::ranges::count(memories, Access::Output, &MemoryInfo::access);
  }
};

} // namespace brooksim::core
