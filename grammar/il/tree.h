// Checked IL. Macros are expanded, literals stand where they are used, and lines are nested into
// statements. `break_logicalz r0.x` and its like are an If around a Jump or a Call.
#pragma once

#include "base/source.h"
#include "grammar/il/opcodes.h"

#include <array>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

namespace brooksim::il {

/// A register has four places, x to w, of 32 untyped bits each.
inline constexpr unsigned place_count = 4;

template <class T>
using Places = std::array<T, place_count>;

enum class File : std::uint8_t {
  Temporary,
  Literal,
  Constant, ///< `cbN[i]`
  Array,    ///< `xN[i]`
  Global,   ///< `g[i]`
  Output,
  Memory, ///< `mem`, which only carries a mask.
  Position,
  ObjectIndex,
  AbsoluteThread,
  ThreadInGroup,
  Group,
  AbsoluteThreadFlat,
  ThreadInGroupFlat,
  GroupFlat,
};

struct Source;

struct Register {
  File file = File::Memory;
  std::uint32_t number = 0; ///< N; but a Temporary's indexes Shader::temporaries.
  Places<std::uint32_t> literal{};
  // The index is the sum of these two.
  std::uint32_t offset = 0;
  std::shared_ptr<const Source> index; ///< Its place x counts. May be null.
};

/// What a swizzle or a mask puts in a place. A mask has a place's own letter, or none.
enum class Pick : std::uint8_t { X, Y, Z, W, Zero, One, Keep };

inline constexpr Places<Pick> all_places{Pick::X, Pick::Y, Pick::Z, Pick::W};

/// In the order in which they are applied, after the swizzle.
struct Modifiers {
  bool invert = false, bias = false, x2 = false, sign = false;
  std::uint8_t divisor = 0; ///< The place that divides those before it.
  bool abs = false;
  Places<bool> negate{};
  bool clamp = false;
};

struct Source {
  Register from;
  Places<Pick> swizzle = all_places;
  Modifiers modifiers;
  Type type = Type::Bits;
};

struct Destination {
  Register to;
  Places<Pick> mask = all_places;
};

enum class Relation : std::uint8_t { Eq, Ne, Lt, Le, Gt, Ge };

/// What a division by zero gives.
enum class ZeroOp : std::uint8_t { Zero, FloatMax, Infinity };

/// The opcode's suffixes.
struct Controls {
  float scale = 1;
  bool saturate = false;
  bool ieee = false;
  ZeroOp zero_op = ZeroOp::FloatMax;
  Relation relation = Relation::Eq;
  float compared_with = 0;
  std::uint32_t resource = 0;
  std::array<float, 2> texel_offset{};
  bool as_integers = false;
  std::uint32_t lds_offset = 0; ///< In words.
  bool exchanges = false;
  std::optional<bool> is_absolute; ///< Overrides SharedMemory::is_absolute.
  bool waits_for_group = false;
};

struct Statement;
using Block = std::vector<Statement>;

struct Instruction {
  Opcode opcode;
  Controls controls;
  Destination destination;
  std::vector<Source> sources;
};

/// Compares place x of two floats; or, with one source, its bits with zero.
struct Condition {
  Relation relation;
  std::vector<Source> sources;
};

struct If {
  Condition condition;
  Block then_block, else_block;
};

struct Loop {
  Block body;
};

struct Case {
  std::optional<std::uint32_t> value; ///< None for `default`.
  Location location;
  Block body; ///< Falls through.
};

struct Switch {
  Source selector;
  std::vector<Case> cases;
};

enum class Jump : std::uint8_t { Break, Continue, Return, Discard };

struct Call {
  std::uint32_t function; ///< A key of Shader::functions.
};

struct Statement {
  std::variant<Instruction, If, Loop, Switch, Jump, Call> node;
  Location location;
};

} // namespace brooksim::il
