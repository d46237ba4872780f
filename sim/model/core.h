// The core tree: the one form of a kernel that every engine runs.
//
// It is scalar, typed and structured. A Value is defined once and may be used later in the same
// block or in blocks nested there; a Variable carries data around control flow. Vectors, structs,
// sub-kernels, conversions and the bugs of AMD's compiler are gone, so no engine knows of them.
// Nothing here is undefined: every operation has one result for every operand.
#pragma once

#include "grammar/source.h"
#include "grammar/type.h"
#include "sim/model/op.h"
#include "sim/model/quirk.h"

#include <array>
#include <optional>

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
struct Barrier {};

/// Tells the sanitizer that something doubtful happens here when the condition holds. It has no
/// effect, and appears only when lowering is asked for it.
struct Hazard {
  std::optional<Quirk> quirk; ///< The bug that changes the result; none for a double cut to float.
  Value condition;
};

struct Stmt {
  std::variant<Let, Declare, Write, Load, Store, If, Region, Leave, Barrier, Hazard> node;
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
  std::size_t parameter = 0;       ///< Which parameter of the source kernel,
  std::size_t leaf = 0;            ///< and which of its type's leaves().
  std::uint32_t shared_length = 0; ///< Elements, for Shared.
  bool is_resized = false;         ///< A Gather that the source has as an input. See resize.h.
};

struct VariableInfo {
  std::string name; ///< "sum", "pos.x"; empty for one that lowering made up.
  Scalar scalar;    ///< As declared, so that a trace can print it.
  Location location;
};

/// The kernel of a reduction is its step. With n leaves in the element type, memories [0, n) are
/// Inputs for the accumulator, [n, 2n) Inputs for the element, [2n, 3n) Outputs for the result.
///
/// A group runs as wavefronts of 64 instances. A wavefront runs in lockstep, statement by
/// statement (a then-block before its else-block, the highest instance's Shared store winning), and
/// between barriers the wavefronts run in order. Only a race on Shared memory can tell.
struct Kernel {
  std::string name;
  Location location;
  bool is_reduction = false;
  std::uint32_t group_size = 0;     ///< 0 for a kernel without groups.
  std::vector<MemoryInfo> memories; ///< Shared ones come last.
  /// Those of resized inputs, then the scalars of the Value parameters, in order of parameter, leaf
  /// and component.
  std::vector<Kind> constants;
  std::vector<Kind> values;
  std::vector<VariableInfo> variables;
  std::uint32_t label_count = 0;
  Block body;

  Kind kind(Value value) const { return values[index(value)]; }
  Kind kind(Variable variable) const { return kind_of(variables[index(variable)].scalar); }
};

inline constexpr std::uint32_t wavefront_size = 64;

/// The whole kernel as text, without source positions. Equal text means equal behaviour.
std::string to_string(const Kernel& kernel);

} // namespace brooksim::core
