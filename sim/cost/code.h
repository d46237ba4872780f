// A shader as R700 machine code: basic blocks of scalar instructions.
//
// Every pass of compile.h works on this one form. At first each instruction is a bundle by itself,
// on virtual registers. At the end the instructions stand in bundles and clauses, on the chip's own
// registers. The blocks keep their numbers throughout.
#pragma once

#include "base/geometry.h"
#include "grammar/il/shader.h"
#include "sim/cost/isa.h"

#include <bit>
#include <span>

namespace brooksim::cost {

using Word = std::uint32_t;

/// A register has the channels x, y, z and w. Slots x to w can write only their own.
inline constexpr unsigned channel_count = 4;
inline constexpr std::uint8_t any_channel = 0xFF;

struct Operand {
  enum class Kind : std::uint8_t {
    None, ///< A result that nothing wants, or a word that an export leaves alone.
    Literal,
    Constant,
    Virtual,
    Register,
    Temporary, ///< A register that lasts only as long as its clause.
    Forwarded, ///< What the previous bundle computed in the slot `channel`: PV or PS.
  };

  Kind kind = Kind::None;
  Word number = 0; ///< The bits of a Literal, or which constant or register.
  std::uint8_t channel = any_channel;
  std::uint8_t buffer = 0; ///< Of a Constant.
  bool abs = false, negate = false;

  bool is(Kind other) const { return kind == other; }
  bool is_plain() const { return !abs && !negate; }
  auto operator<=>(const Operand&) const = default;
};

inline constexpr Word sign_bit = 0x8000'0000, all_ones = 0xFFFF'FFFF;

constexpr Operand integer(Word bits) { return {Operand::Kind::Literal, bits}; }
constexpr Operand real(float number) { return integer(std::bit_cast<Word>(number)); }

/// By the free modifiers, which change only a float's sign bit.
Operand negated(Operand operand);
Operand absolute(Operand operand);

/// How a multiply-add rounds when it is run. The chip has only its own way. The others make the
/// results those of the engines, which merge nothing.
enum class Rounding : std::uint8_t { Chip, Twice, Fused };

/// Who else wants what a fetch brings, and so whether the cache has it.
enum class Reuse : std::uint8_t {
  None,
  Line,       ///< The other threads in its row or column of the wavefront's tile.
  Neighbours, ///< Threads nearby, so that each element of the resource is brought about once.
  All,
};

/// All that decides an instruction's result, beside its operands.
struct Controls {
  float scale = 1;    ///< 2, 4 or 1/2,
  bool clamp = false; ///< and then to [0, 1].
  Rounding rounding = Rounding::Chip;
  il::ZeroOp zero_op = il::ZeroOp::Infinity; ///< For Recip, RecipSqrt and Log.
  Word resource = 0; ///< The N of `iN`, `oN`, `cbN` or `xN`; for a Preload, an il::File.
  std::array<float, 2> texel_offset{};
  bool exchanges = false;   ///< For ReadShared.
  bool is_absolute = false; ///< For WriteShared.

  auto operator<=>(const Controls&) const = default;
};

struct Instruction {
  Opcode opcode;
  std::vector<Operand> operands;
  Controls controls;
  std::vector<Operand> results;
  Location location;           ///< In the IL.
  bool sets_predicate = false; ///< For the block's jump. It has no other result.
  Reuse reuse = Reuse::None;

  std::uint8_t slot = 0; ///< The first, if it takes several.
  bool ends_bundle = true, ends_clause = true;

  Unit unit() const { return describe(opcode).unit; }
};

/// Of a fetch or an export.
auto address_of(auto& instruction) {
  return std::span(instruction.operands)
      .subspan(instruction.unit() == Unit::Export ? channel_count : 0);
}

/// What the ALU instruction reads in the `part`-th of its slots.
std::vector<Operand> operands_of_part(const Instruction& instruction, unsigned part);

/// Lanes that part ways meet again since the first block that any of them waits at runs next.
struct Block {
  enum class Exit : std::uint8_t { Next, Jump, JumpIf, JumpUnless };

  std::vector<Instruction> instructions;
  Exit exit = Exit::Next;
  std::size_t target = 0;
  unsigned loop_depth = 0;
};

/// A fetch or an export counts as a bundle here.
using Bundle = std::span<const Instruction>;
std::vector<Bundle> bundles_of(const Block& block);

struct Loop {
  std::size_t first, last; ///< Blocks.
  Location location;
};

/// One word, which may be written more than once.
struct Virtual {
  std::uint8_t channel = any_channel;
  std::optional<std::size_t> group; ///< The members of a group share a register.
};

struct Code {
  std::vector<Block> blocks;
  std::vector<Loop> loops; ///< An outer one before those in it.
  std::vector<Virtual> virtuals;
  std::vector<std::vector<Word>> groups;
  bool is_compute = false;
  unsigned registers = 0; ///< Once they are allocated. Temporaries do not count.

  Operand add_virtual(std::uint8_t channel = any_channel);
  /// Whether a member of the group needs this channel.
  bool has_channel(std::size_t group, std::uint8_t channel) const;
  void join(std::size_t group, Word member);
};

/// For each block, those from which a thread can come to it.
std::vector<std::vector<std::size_t>> predecessors_of(const Code& code);

void for_each_instruction(auto& code, const auto& visit) {
  for (auto& block : code.blocks)
    for (auto& instruction : block.instructions)
      visit(instruction);
}

/// Calls `visit` with each of the operands that is a virtual register.
template <class Operands, class Visit>
void for_each_virtual(Operands&& operands, const Visit& visit) {
  for (auto& operand : operands)
    if (operand.is(Operand::Kind::Virtual))
      visit(operand);
}

} // namespace brooksim::cost
