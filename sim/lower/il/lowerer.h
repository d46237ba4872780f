// One walk over the shader, which inlines each call. Its methods lie in one file for each heading
// below. All that it reads from or writes to a register is an Int; variables.h gives types later.
#pragma once

#include "sim/lower/il/lower.h"
#include "sim/lower/il/registers.h"

#include <set>

namespace brooksim::il {

class Lowerer {
public:
  // lower.cpp
  Lowerer(const Shader& shader, const RunState& state, LoweredShader& result);
  void run();

private:
  using Body = core::Builder::Body;
  /// What an instruction writes to each place, if anything.
  using Results = Places<std::optional<Expr>>;

  /// Where a jump goes: the end of a region.
  struct Exit {
    core::Label label;
    Registers::Join join;
    std::size_t nesting;       ///< Of the region's own statements.
    bool is_left = false;      ///< A Leave names it.
    bool is_fallen_to = false; ///< One of its own statements is a jump here, which needs no Leave.
  };

  struct Exits {
    Exit *on_break = nullptr, *on_continue = nullptr, *on_return = nullptr, *on_discard = nullptr;
  };

  /// `oN` is a register until the end, with another that says which of its places are written.
  struct OutputRegisters {
    Word words, flags;
  };

  // lower.cpp
  void store_output(unsigned number, OutputRegisters output);
  core::Memory memory(Binding binding, View view, core::Access access);
  core::Memory shared_memory(std::string name, std::uint32_t length);
  void put_shared_memories_last();
  Expr constant(ConstantSource source);
  void spend(std::size_t steps);

  // control.cpp
  void statements(const Block& block);
  void conditional(const If& node);
  Expr holds(const Condition& condition);
  void branch(Expr condition, const Body& then_body, const Body& else_body = {},
              bool is_artificial = true);
  core::Block nested(const Body& body);
  Exit open_exit();
  void region(Exit* Exits::* role, const Body& body);
  void loop(const Loop& loop);
  void choose(const Switch& choice);
  void jump(Jump jump);
  void call(const Call& call);
  std::vector<Word> written_by(const Block& block);

  // operands.cpp
  void execute(const Instruction& instruction);
  Expr fetch(const Source& source, unsigned place);
  Expr word_of(const Register& from, unsigned place);
  Expr thread_word(File file, unsigned axis);
  Expr index_of(const Register& indexed);
  bool is_stored_whole(unsigned array) const;
  Word array_word(unsigned array, std::uint32_t slot, unsigned place);
  Expr array_element(const Register& from, unsigned place);
  void write_register(Word first, const Results& results);
  void assign(const Register& to, const Results& results);
  void assign_element(unsigned array, Expr index, const Results& results);

  // memory.cpp
  Places<Expr> read_memory(const Instruction& instruction);
  void write_memory(const Instruction& instruction, const Results& results);
  Places<Expr> sample(const Instruction& instruction);
  Places<Expr> load_texel(const Instruction& instruction);
  Places<Expr> texture_size(const Instruction& instruction);
  Expr constant_word(const Register& from, unsigned place);
  core::Memory linear_memory();
  Expr uav_address(const Instruction& instruction);
  Places<Expr> load_or(core::Memory memory, Expr index, Expr size, std::uint32_t fallback);
  Places<Expr> load_linear(Expr index);
  void store_linear(Expr index, std::vector<std::optional<core::Value>> values);

  // shared_memory.cpp
  core::Memory local_data_share();
  Places<Expr> read_shared(const Instruction& instruction);
  Places<Expr> exchange_with_neighbours(const Places<Expr>& words);
  void write_shared(const Instruction& instruction, const Results& results);
  void fence(bool waits_for_group);
  void keep_in_step();

  const Shader& shader_;
  const RunState& state_;
  LoweredShader& result_;
  Emitter emitter_;
  core::Builder& builder_ = emitter_.builder;
  Registers registers_{emitter_};

  std::map<unsigned, Word> arrays_; ///< Each one's first word, once it is used.
  std::map<unsigned, OutputRegisters> outputs_;
  std::map<std::pair<Binding, core::Access>, core::Memory> memories_;
  std::map<std::string, core::Memory> shared_memories_;
  std::map<std::tuple<ConstantSource::Kind, unsigned, unsigned>, Expr> constants_;
  std::map<unsigned, std::vector<Expr>> own_texels_; ///< Of the resources that are Inputs.
  std::map<const Register*, Places<Expr>> loaded_;   ///< By the present instruction.

  bool is_reachable_ = true;
  Exits exits_;
  std::size_t nesting_ = 0; ///< Of the core tree.
  std::size_t depth_ = 0;   ///< Of the recursion here.
  std::size_t calls_ = 0;
  std::size_t steps_ = 0;
  std::size_t fences_ = 0;
};

} // namespace brooksim::il
