// The walk over a shader. control.cpp has its statements, and operands.cpp what an instruction
// reads and writes.
#pragma once

#include "sim/cost/select/arithmetic.h"
#include "sim/cost/select/words.h"

#include <functional>

namespace brooksim::cost {

class Selector {
public:
  Selector(const il::Shader& shader, Code& code) : shader_(shader), code_(code), builder_(code) {}

  void run();

private:
  /// A place ahead that jumps go to.
  struct Label {
    std::vector<std::size_t> jumps; ///< The blocks that end with one.
    std::size_t first_block, mark;  ///< Where the code that they skip begins.
    /// Of the statements that it follows. A jump among those skips nothing that can be reached.
    std::optional<std::size_t> nesting;
    bool is_fallen_to = false;
  };

  // control.cpp
  void statements(const il::Block& block);
  void conditional(const il::If& node);
  void branch(Operand truth, const il::Block& then_block, const il::Block& else_block);
  void loop(const il::Loop& node);
  void choose(const il::Switch& node);
  void call(const il::Call& node);
  void region(il::Jump kind, const std::function<void()>& body);
  Label open_label() const { return {{}, builder_.present_block(), words_.mark()}; }
  void place(const Label& label);
  void jump(Label& label);
  void jump(Label& label, Operand truth, bool when);
  void spend(std::size_t steps);

  // operands.cpp
  void execute(const il::Instruction& instruction);
  Vector read(const il::Source& source);
  Vector read(const il::Register& from);
  Operand index_of(const il::Register& indexed);
  void write(const il::Register& to, const Vector& words);
  Vector fetch(Opcode opcode, std::vector<Operand> address, const Controls& controls = {});
  Vector read_memory(const il::Instruction& instruction, const Vector& address);
  void write_memory(const il::Instruction& instruction, const Vector& address, const Vector& words);
  void store(Opcode opcode, const Vector& words, std::optional<Operand> address,
             const Controls& controls = {});
  Operand uav_address(const Vector& address);
  void export_outputs();

  const il::Shader& shader_;
  Code& code_;
  Builder builder_;
  Sequences emit_{builder_};
  Words words_{builder_};
  std::map<il::Jump, Label*> labels_;
  bool is_reachable_ = true;
  std::size_t nesting_ = 0; ///< Branches, loops and regions.
  std::size_t calls_ = 0, depth_ = 0, steps_ = 0;
};

} // namespace brooksim::cost
