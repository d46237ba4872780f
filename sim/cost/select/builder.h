// Appends machine code, and leaves out what need not run: an instruction on literals is folded, one
// that has been done before is shared (value numbering), and one that a loop does not affect is put
// before the loop.
#pragma once

#include "sim/cost/code.h"

#include <map>

namespace brooksim::cost {

inline constexpr std::array<std::uint8_t, channel_count> any_channels{any_channel, any_channel,
                                                                      any_channel, any_channel};

class Builder {
public:
  explicit Builder(Code& code);

  /// One word from the ALU, by the cheapest instructions that peephole.h knows.
  Operand apply(Opcode opcode, std::vector<Operand> operands, const Controls& controls = {});
  /// Gives a result in each of these channels. For the same operands, they are always the same.
  std::vector<Operand> compute(Instruction instruction, std::span<const std::uint8_t> channels);
  /// For an instruction that must run where it stands.
  std::vector<Operand> perform(Instruction instruction, unsigned result_count = 0);
  /// The four words that the hardware provides for a register of IL.
  std::vector<Operand> preloaded(il::File file);

  /// What computed the operand, if that was in the present block, so that its own operands still
  /// hold. It is valid until the next instruction is added.
  const Instruction* definition_of(const Operand& operand) const;

  // A variable is a virtual register that may be written again. Each new content is a new version.

  Operand add_variable() { return add_virtual(any_channel); }
  void write(const Operand& variable, const Operand& value);
  /// From here on, the variable may hold anything.
  void invalidate(const Operand& variable);
  std::size_t version_of(const Operand& operand) const;

  /// Ends the present block, and gives its number.
  std::size_t end_block(Block::Exit exit = Block::Exit::Next);
  std::size_t present_block() const { return code_.blocks.size() - 1; }
  /// The blocks after `block`, but for the present one, are not on every path to what follows.
  void close_scope(std::size_t block);
  /// Each follows end_block().
  void enter_loop();
  void leave_loop();

  std::size_t size() const { return origins_.size(); }

  Location location; ///< Of the instructions that are appended from now on.

private:
  struct Origin {
    std::size_t block;                ///< Where the present content came to be.
    std::optional<std::size_t> index; ///< Of the instruction there; none for a variable.
    std::size_t version = 0;
  };

  using Computation = std::tuple<Opcode, Controls, std::vector<std::pair<Operand, std::size_t>>>;

  Operand add_virtual(std::uint8_t channel);
  std::vector<Operand> append(Instruction instruction, std::span<const std::uint8_t> channels,
                              std::size_t block);
  std::size_t outermost_block_for(const Instruction& instruction) const;

  Code& code_;
  std::vector<Origin> origins_;         ///< By virtual register.
  std::vector<std::size_t> dominators_; ///< The blocks on every path to here, in order.
  std::vector<std::size_t> open_loops_; ///< They index Code::loops.
  std::map<Computation, std::vector<Operand>> computed_;
  std::map<il::File, std::vector<Operand>> preloaded_;
};

} // namespace brooksim::cost
