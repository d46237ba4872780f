// Turns one function of the checked tree into a Routine, when it is first called.
//
// Each section below is one file. The closures point into the tree, which outlives them.
#pragma once

#include "interp/host/machine.h"

namespace brooksim::host {

class Compiler {
public:
  Compiler(Machine& machine, Routine& routine) : machine_(machine), routine_(routine) {}

  void compile();

private:
  // ---- compile_statements.cpp: control flow, and the lives of locals ----
  void receive(const Variable& parameter, Slot slot);
  void statement(const Stmt& stmt);
  void scope(const Block& block);
  void evaluate(const Expr& expr);
  void declare(const Declare& node);
  void branch(const If& node, const Location& at);
  void loop(const Loop& node, const Location& at);
  void dispatch(const Switch& node);
  void arrive(const Label& label);
  void leave(const Return& node);

  void emit(Step::Action action, Code code, std::uint32_t operand = 0, const Location* at = nullptr);
  void jump(LabelId target, const Location& at) { emit(Step::JumpUnless, {}, target, &at); }
  LabelId new_label();
  void place(LabelId label);

  Slot new_slot() { return routine_.frame_slots++; }
  Slot slot_of(const Variable& variable);
  const Local& new_local(const char* name, const Location& at, const Type* type, Slot slot);
  /// Ends the locals from `first` on, whichever of them exist.
  void end_locals(std::size_t first);

  // ---- compile_expressions.cpp ----
  Code value(const Expr& expr);
  Code conversion(const Expr& operand, const Type* type);
  Code binary(const Binary& node, const Location& at);

  // ---- compile_places.cpp: loads and stores ----
  struct Address;
  /// The slot, if the expression names a scalar that lives in one.
  std::optional<Slot> slot_named(const Expr& expr);
  /// A pointer to a variable that lives in memory.
  Code block_of(const Variable& variable);
  Address address(const Expr& object);
  Address target_of(const Expr& pointer);
  Code materialize(Address address, const Location& at);
  /// The value of an AddressOf or an Offset.
  Code pointer(const Expr& expr);
  Code load(const Expr& object);
  Code store(Address to, BitRange bits, const Expr& source, const Location& at);
  Code assign(const Assign& node);
  Code update(const Update& node);
  /// An Update's value, given where the previous one is.
  Code updated_value(const Update& node, Slot previous);
  /// Stores the values, once the variable exists and holds zeros. Gives a pointer to it.
  Code initialize(const Variable& variable, const Initializer& initializer);
  Code temporary(const Temporary& node);
  /// Makes the block, unless it exists already. Gives a pointer to it.
  Code scratch(const Local& local);

  // ---- compile_calls.cpp ----
  Code call(const Call& node, const Expr& expr);
  std::vector<Code> values(const std::vector<Expr>& list);

  // ---- compile_streams.cpp ----
  struct StreamCell;
  StreamCell stream_cell(const Variable& variable);
  Code load_stream(const Variable& variable, const Location& at);
  /// Gives nothing.
  Code store_stream(const Variable& variable, const Expr& source);
  Code swap_streams(const StreamSwap& node);
  Code new_stream(const NewStream& node, const Location& at);
  Code kernel_call(const KernelCall& node, const Location& at);
  Code kernel_domain(const KernelDomain& node, const Location& at);
  Code indexed_op(const IndexedOp& node, const Location& at);

  /// Where `break` and `continue` go, and the first local that a `case` may have jumped over.
  struct Targets {
    LabelId on_break = 0, on_continue = 0;
    std::size_t first_in_switch = 0;
  };

  Machine& machine_;
  Routine& routine_;
  std::unordered_map<const Variable*, Slot> slots_;
  Targets targets_;
  std::vector<bool> open_scopes_{true}; ///< By number, in the order in which they begin.
  std::uint32_t scope_ = 0;
  Slot previous_ = zero_slot; ///< What Previous reads.
};

/// Runs `first`, and gives the value of `second`.
Code sequence(Code first, Code second);

} // namespace brooksim::host
